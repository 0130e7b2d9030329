(* The quotient is never used, but the division may raise. *)
let[@inline never] divides_safely a b = match a / b with _ -> true | exception Division_by_zero -> false
let () = for b = 0 to 1 do print_endline (if divides_safely 7 (Sys.opaque_identity b) then "fine" else "raised") done
