module rec Self : sig val f : int -> int val same : 'a -> 'a -> bool val later : int Lazy.t end = Self
module rec A : sig val f : int -> int end = struct let f = B.f end
and B : sig val f : int -> int end = struct let f = A.f end

module rec Packs : sig module type S = sig val n : int end val make : unit -> (module Packs.S) end = struct
  module type S = sig val n : int end

  let make () = (module struct let n = 1 end : S)
end

let attempt f = print_endline (try string_of_int (f ()) with Undefined_recursive_module _ -> "undefined")

let () =
  List.iter attempt
    [ (fun () -> Self.f 1); (fun () -> Bool.to_int (Self.same 1 1)); (fun () -> Lazy.force Self.later); (fun () -> A.f 1);
      (fun () -> B.f 1); (fun () -> let (module M) = Packs.make () in M.n) ]
