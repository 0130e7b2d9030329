(* Where an exception is defined decides the path that it is printed with. *)
let s k e = print_endline (k ^ " " ^ Printexc.to_string e)
module type S = sig end
module F1 (X : S) = struct exception E let () = s "f1" E module I = struct exception E let () = s "f1i" E end end
module F2 (X : S) (Y : S) = struct exception E let () = s "f2" E end
module F3 () = struct exception E let () = s "f3" E module I = struct exception E let () = s "f3i" E end end
module F4 (_ : S) = struct exception E let () = s "f4" E end
module F5 () (X : S) = struct exception E let () = s "f5" E end
module F6 (X : S) : S = struct exception E let () = s "f6" E module G (Y : S) = struct exception E let () = s "f6g" E end module _ = G (X) end
module N = struct module F (X : S) = struct exception E let () = s "nf" E end open struct exception E let () = s "nopen" E end include struct exception E let () = s "ninc" E end end
module A = F1 (struct exception E let () = s "arg" E end) module _ = F2 (A) (A) module _ = F3 () module _ = F4 (A) module _ = F5 () (A) module _ = F6 (A) module _ = N.F (A)
open struct exception E let () = s "open" E module I = struct exception E let () = s "openi" E end end
include struct exception E let () = s "inc" E module I = struct exception E let () = s "inci" E end end
module _ = struct exception E let () = s "anon" E module I = struct exception E let () = s "anoni" E end end
module rec R : S = struct exception E let () = s "rec" E end
module Sealed : S = struct exception E let () = s "sealed" E end
let () = let module L = struct exception E let () = s "local" E module I = struct exception E let () = s "locali" E end end in ()
let () = let module L (X : S) = struct exception E let () = s "localf" E end in let module _ = L (A) in ()
let () = let open struct exception E let () = s "letopen" E end in ()
let _ = (module struct exception E let () = s "pack" E module I = struct exception E let () = s "packi" E end end : S)
module Ap = (functor (X : S) -> struct exception E let () = s "anonf" E end) (A)
type exn += T let () = s "ext" T
module K = struct type exn += T let () = s "kext" T open (struct exception E let () = s "opensealed" E end : S) end
module O (X : S) = struct open struct exception E let () = s "fopen" E end end module _ = O (A)
