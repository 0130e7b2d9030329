(* RUN: miser dump --verify --stage=recursive-data %s | FileCheck %s *)

let cycle x = let rec cells = x :: cells and first () = List.hd cells in first

(*
CHECK-LABEL: function Recursive_data.cycle
CHECK-NEXT: let [[EMPTY:t/[0-9]]] : {{.*}} = %opaque(%make[a list cell](0, 0))
CHECK-NEXT: let cells : {{.*}} = [[EMPTY]]
CHECK-NEXT: let rec first
CHECK: let [[REAL:t/[0-9]]] : {{.*}} = %make[a list cell](x, cells)
CHECK-NEXT: %set_field0([[EMPTY]], %field0([[REAL]]))
CHECK-NEXT: %set_field1([[EMPTY]], %field1([[REAL]]))
*)
