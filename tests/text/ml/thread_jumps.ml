(* RUN: miser opt -O0 --passes=thread-jumps,simplify,dead-code %s | FileCheck %s *)

let positive x =
  let found = if x > 0 then Some x else None in
  match found with Some y -> y + 1 | None -> 0

(*
CHECK-LABEL: function {{.*}}Thread_jumps.positive
CHECK: branch
CHECK-NOT: {{(make|is_constant|branch)}}
*)
