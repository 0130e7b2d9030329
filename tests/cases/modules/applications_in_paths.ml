(* A functor's application may stand wherever a signature or a type names a module. *)
module type S = sig type t val x : t end
module Listed (X : S) = struct type t = L of X.t list let x = L [ X.x ] end
module One = struct type t = int let x = 1 end
module Twice = Listed (Listed (One))
module Nested = Set.Make (Set.Make (Int))

let twice : Listed(Listed(One)).t = Twice.x
let nested : Set.Make(Set.Make(Int)).t = Nested.empty

module type Holder = sig module Items : Set.S val items : Items.t end
module Held : Holder with module Items = Set.Make(Int) = struct
  module Items = Set.Make (Int)
  let items = Items.of_list [ 3; 1; 2 ]
end
module Bare : Holder with module Items := Set.Make(Int) = Held
module Ints = Set.Make (Int)

let () =
  Printf.printf "%b %d %d %d\n" (twice = Twice.x) (Nested.cardinal nested) (Ints.min_elt Held.items)
    (Held.Items.max_elt Bare.items)
