(* flags: --max-inference-work=0 *)
(* With no work left, each callee is inferred at what it declares. The program prints the same. *)
let double (x : dyn) = Generic.add x x
let four () = double (dyn 2)
let () = Generic.print (four ())
(* type: four(unit) = dyn *)
