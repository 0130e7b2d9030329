(* A module that is packed as it stands is no new block, so `let rec` makes it first, with `i`. One that is
   built or coerced there comes last, with `a`. *)
module type S = sig val x : int val y : int end
module type E = sig end
module type Nested = sig module I : S end
module type Holder = sig module G : functor (X : S) -> S end
module type Primitive = sig val f : int -> int end

module M = struct let x = 1 let y = 2 end
module Big = struct let x = 1 let y = 2 let z = 3 end
module Swapped = struct let y = 2 let x = 1 end
module Typed = struct type t = int let x = 1 module A = M external z : int -> int = "%identity" let y = 2 end
module Hides = struct let x = 0 let y = 2 let x = 1 end
module Sealed : S = Big
module F (X : S) = struct let x = X.x let y = X.y end
module Same = struct module I = struct let x = 1 let y = 2 end end
module Wider = struct module I = struct let x = 1 let y = 2 let z = 3 end end
module Exact = struct module G (X : S) = struct let x = X.x let y = X.y end end
module Loose = struct module G (X : E) = struct let x = 1 let y = 1 end end
module Declared = struct external f : int -> int = "%identity" end

let p = print_string
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module M : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Big : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Swapped : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Typed : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Hides : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Sealed : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module F (Big) : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module struct let x = 1 let y = 2 end : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module (M : S) : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module ((Big : S) : S) : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module (val (module M : S)) : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module (val (module Big : S)) : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Same.I : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Same : Nested)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Wider : Nested)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Exact : Holder)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Loose : Holder)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module Declared : Primitive)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; (module M : E)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; let module L = struct let x = 1 let y = 2 end in (module L : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; let module L = F (M) in (module L : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; let module L = struct module I = struct let x = 1 let y = 2 end end in (module L.I : S)) and i = (p "i"; succ 1) in p " "
let () = let rec a = (p "a"; 1 :: a) and m = (p "m"; let v = (module M : S) in v) and i = (p "i"; succ 1) in p " "

module Body (X : S) = struct
  let rec a = (p "a"; m :: a) and m = (p "m"; (module X : S)) and i = (p "i"; succ 1)
  let () = let (module Y) = List.nth a 2 in Printf.printf " %d\n" Y.y
end
module _ = Body (Big)
