(* Headroom for register allocation: fourteen values go round the loop, and only four are used on most turns. *)
let[@inline never] churn count =
  let a = ref 1 and b = ref 2 and c = ref 3 and d = ref 4 and e = ref 5 and f = ref 6 and g = ref 7 in
  let h = ref 8 and j = ref 9 and k = ref 10 and l = ref 11 and m = ref 12 in
  for i = 1 to count do
    a := (!a + i) lxor !b;
    b := (!b + !a) land 0xffff;
    if i land 63 = 0 then begin
      c := !c + !a; d := !d lxor !c; e := !e + !d; f := !f lxor !e; g := !g + !f;
      h := !h lxor !g; j := !j + !h; k := !k lxor !j; l := !l + !k; m := !m lxor !l
    end
  done;
  !a + !b + !c + !d + !e + !f + !g + !h + !j + !k + !l + !m

let () = print_int (churn (Sys.opaque_identity 10_000)); print_newline ()
