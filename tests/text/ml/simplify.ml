(* RUN: miser opt -O0 --passes=simplify,dead-code %s | FileCheck %s *)
(* RUN: miser dump --stage=mir --disable-pass=simplify %s | FileCheck %s --check-prefix=OFF *)

let five () = 2 + 3
let square_twice x = (x * x) - (x * x * 1)
let first a b = match (a, b) with pair -> fst pair

(*
CHECK-LABEL: function {{.*}}Simplify.five
CHECK-NOT: int_add
CHECK: {{ 5$}}
CHECK-LABEL: function {{.*}}Simplify.square_twice
CHECK: [[SQUARE:v[0-9]+]]{{.*}} = int_mul
CHECK-NEXT: int_sub [[SQUARE]], [[SQUARE]]
CHECK-LABEL: function {{.*}}Simplify.first
CHECK-NOT: {{(make|field)}}
CHECK: return

No other pass over Mir folds arithmetic.
OFF-LABEL: function {{.*}}Simplify.five
OFF: int_add
*)
