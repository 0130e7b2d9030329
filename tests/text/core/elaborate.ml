(* RUN: miser dump --verify --stage=core %s | FileCheck %s *)

module Add (N : sig val n : int end) = struct let add x = x + N.n end
module One = Add (struct let n = 1 end)

let sub ~left ~right = left - right
let swapped () = sub ~right:1 ~left:2
let waiting () = sub ~right:1
let item items = items.(0)
let greet name = Printf.printf "hi %s" name
let set (r : &mut int) = r := 1

(*
CHECK-LABEL: function Elaborate.One.add(x : int) : int =
CHECK-NEXT: %int_add(x, @n)

CHECK-LABEL: function Elaborate.swapped
CHECK: @Elaborate.sub(2, 1)

CHECK-LABEL: function Elaborate.waiting
CHECK: fun ([[LEFT:t/[0-9]]] : int) : int =
CHECK-NEXT: ([[LEFT]], 1)

CHECK-LABEL: function Elaborate.item
CHECK-NEXT: %check_bounds(0, %length(items))
CHECK-NEXT: %array_unsafe_get(items, 0)

CHECK-LABEL: function Elaborate.greet
CHECK: %external miser_output_string({{.*}}, "hi ")
CHECK-NEXT: %external miser_output_string({{.*}}, name)

CHECK-LABEL: function Elaborate.set
CHECK: write[r.*](%set_field0(r, 1))
*)
