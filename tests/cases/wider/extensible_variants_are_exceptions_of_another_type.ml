(* Added constructors are fresh at each evaluation, can be renamed, and compare by their payload. *)
type event = ..
type event += Tick | Moved of float * float
module Keyboard = struct type event += Typed of { text : string; mutable delay : float } | Tick end
type event += Shifted = Moved

let show = function
  | Tick -> "tick"
  | Shifted (x, y) -> Printf.sprintf "moved %g" (x +. y)
  | Keyboard.Typed { text; delay } -> Printf.sprintf "%s after %g" text delay
  | _ -> "unknown"

module Key (V : sig type t end) () = struct
  type event += Key of V.t
  let read = function Key v -> Some v | _ -> None
end
module Width = Key (Float) ()
module Height = Key (Float) ()

type 'a tagged = ..
type 'a tagged += Count of int

let () =
  let typed = Keyboard.Typed { text = "q"; delay = 0.25 } in
  (match typed with Keyboard.Typed r -> r.delay <- r.delay *. 2. | _ -> ());
  List.iter (fun e -> print_endline (show e)) [ Tick; Keyboard.Tick; Moved (1., 0.5); typed ];
  Printf.printf "%b %b %d\n" (Tick = Keyboard.Tick) (Moved (0., 1.) = Shifted (-0., 1.))
    (compare (Moved (-2., 0.)) (Moved (-1., 0.)));
  Printf.printf "%b %b\n" (Width.read (Width.Key 2.) = Some 2.) (Height.read (Width.Key 2.) = None);
  Printf.printf "%b\n" ((Count 1 : char tagged) = Count 1)
