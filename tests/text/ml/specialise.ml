(* RUN: miser opt -O0 --passes=specialise,dead-code %s | FileCheck %s *)
(* RUN: miser opt -O0 --passes=specialise --remarks=specialise %s 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARK *)

let call f = f 1 + 1
let keep cell f = cell := f; f 1
let lend k = 1 + call (fun x -> x + k)
let give cell k = 1 + keep cell (fun x -> x * k)

(*
CHECK-LABEL: function {{.*}}Specialise.lend
CHECK-NOT: closure
CHECK: call
CHECK-LABEL: function {{.*}}Specialise.give
CHECK: closure

REMARK: done[specialise]: `Specialise.call` is specialised for fun@
REMARK: declined[specialise]: `Specialise.keep` is not specialised for this closure: it may keep it
*)
