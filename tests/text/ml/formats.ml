(* RUN: miser dump --stage=formats %s | FileCheck %s *)
(* RUN: miser dump --stage=formats --disable-pass=formats %s | FileCheck %s --check-prefix=WITHOUT *)

let log format = Printf.fprintf stdout format
let report n = log "%4d items" n

(*
CHECK-LABEL: function @Formats.report
CHECK: call_external @miser_output_converted
CHECK: " items"

WITHOUT-NOT: call_external @miser_output_converted
*)
