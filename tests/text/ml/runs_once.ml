(* RUN: miser dump -g --stage=infer %s > %t.mir && miser dump -g --stage=infer %t.mir | FileCheck %s *)
let twice x = x + x

let () = print_int (twice 2)

(* Only the top-level code has the flag, which reads back.
CHECK-NOT: function @Runs_once.twice{{.*}}runs_once]
CHECK: function @Runs_once._top_level_{{.*}}runs_once]
*)
