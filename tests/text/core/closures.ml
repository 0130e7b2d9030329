(* RUN: miser dump --verify --stage=closures %s | FileCheck %s --implicit-check-not='fun (' *)

let called x = let add y = x + y in add 1
let passed x use = let add y = x + y in use add; use add
let constant () = let k = 3 in [ (fun y -> k + y) ]
let keeps_itself x store = let rec again () = store x again in again ()

(*
CHECK-LABEL: function Closures.called
CHECK-NEXT: %call Closures.add(x, 1)
CHECK-LABEL: function Closures.add(x : int, y : int)

CHECK-LABEL: function Closures.passed
CHECK-NEXT: let add : int -> int = %closure Closures.add(x)
CHECK-NEXT: use(add)
CHECK-NEXT: use(add)

CHECK-LABEL: function Closures.constant
CHECK: {Closures.(fun)}, 0}
CHECK-LABEL: function Closures.(fun)(y : int)
CHECK-NEXT: %int_add(3, y)

CHECK-LABEL: function Closures.keeps_itself
CHECK-NEXT: let [[KNOT:t/[0-9]]] : word = %opaque
CHECK-NEXT: let again : {{.*}} = %closure Closures.again({{.*}}, [[KNOT]])
CHECK-NEXT: %set_field0([[KNOT]], again)
*)
