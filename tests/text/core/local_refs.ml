(* RUN: miser dump --verify --stage=local-refs %s | FileCheck %s *)

let counted n = let sum = ref 0 in for i = 1 to n do sum := !sum + i done; !sum
let returned () = let r = ref 0 in incr r; r
let captured () = let r = ref 0 in fun () -> !r

(*
CHECK-LABEL: function Local_refs.counted
CHECK-NEXT: let mutable sum : int = 0
CHECK: sum <- %int_add(sum, i)

CHECK-LABEL: function Local_refs.returned
CHECK-NEXT: let r : int ref = %make

CHECK-LABEL: function Local_refs.captured
CHECK-NEXT: let r : int ref = %make
*)
