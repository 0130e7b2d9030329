(* An owned type stays owned behind a signature and through a functor. Labels, globals and refs lend too. *)
module type STACK = sig
  type t [@@owned]
  val empty : unit -> t
  val push : &mut t -> int -> unit
  val top : default:&'r mut int -> &'r mut t -> &'r mut int
end

module Stack : STACK = struct
  type t = Empty | On of int * t [@@owned]
  let empty () = Empty
  let push (s : &mut t) (n : int) : unit = s := On (n, Borrow.replace s Empty)
  let top ~(default : &'r mut int) (s : &'r mut t) : &'r mut int = match s with Empty -> default | On (n, _) -> n
end

module Use (S : STACK) = struct
  let run () =
    let mutable s = S.empty () in
    let spare = ref 0 in
    S.top (&mut s) ~default:(&mut !spare) := 5;
    incr spare;
    S.push (&mut s) 1;
    S.top ~default:(&mut !spare) (&mut s) := 2;
    let mutable unused = 0 in
    !spare + (10 * !(S.top ~default:(&mut unused) (&mut s)))
end

module Used = Use (Stack)

let total = ref 0
let add ~by (r : &mut int) : unit = r := !r + by

let () =
  let add_three = add ~by:3 in
  add_three (&mut !total);
  &mut !total |> add ~by:4;
  Printf.printf "%d %d\n" (Used.run ()) !total
