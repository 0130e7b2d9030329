(* RUN: miser dump --stage=stack-blocks %s | FileCheck %s
   In the frame, the first cell of each list would keep that list until the function returns.
   CHECK-LABEL: function @Open_cells.stages
   CHECK-NOT: make_in
   CHECK: {{^}}}
*)
let stages items =
  items |> List.map succ |> List.filter (fun n -> n > 3) |> List.map (fun n -> n * n) |> List.fold_left ( + ) 0
