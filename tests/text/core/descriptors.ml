(* RUN: miser dump --verify --stage=descriptors %s | FileCheck %s *)

let flag = ref true
let less = if print_string "once"; !flag then ( < ) else ( > )
let same a b other = (a = b, other)
let is_empty l = l = []
let in_lists x = same [ x ] [] 0
let of_floats () = same 1. 2. ()
let unconstrained () = dyn []

(*
The effect runs once, and the builder reads its result.
CHECK-LABEL: function Descriptors.(top level)
CHECK: "once"
CHECK: let @less : forall. {{.*}} = fun (d/1 : descriptor)
CHECK-NOT: "once"
CHECK: %field0(@t/1)

CHECK-LABEL: function Descriptors.same(d/1 : descriptor, a :
CHECK-NEXT: %equal(d/1, a, b)

CHECK-LABEL: function Descriptors.is_empty(l :

CHECK-LABEL: function Descriptors.in_lists(d/1 : descriptor, x :
CHECK-NEXT: @Descriptors.same(%describe<{{.*}} list>(d/1),

CHECK-LABEL: function Descriptors.of_floats
CHECK-NEXT: @Descriptors.same({<float>},

CHECK-LABEL: function Descriptors.unconstrained
CHECK-NEXT: ({<dyn list>}, 0)
*)
