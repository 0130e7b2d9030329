(* The names and positions that the compiler supplies. *)
let () = print_endline __FUNCTION__
let top = __FUNCTION__
let f () = __FUNCTION__
let g () = let h () = __FUNCTION__ in let v = __FUNCTION__ in h () ^ " " ^ v
let anonymous () = List.map (fun () -> List.hd (List.map (function () -> __FUNCTION__) [ () ])) [ () ]
let curried x = fun y -> __FUNCTION__
let staged = let n = ref 0 in fun () -> __FUNCTION__
module M = struct
  let f () = __MODULE__ ^ " " ^ __FUNCTION__
  module F (X : sig end) = struct let g () = let module L = struct let h () = __FUNCTION__ end in L.h () end
end
module N = M.F (struct end)
let ( +! ) _ _ = __FUNCTION__
let () = List.iter print_endline ([ top; f (); g (); curried 1 2; staged (); M.f (); N.g (); 1 +! 2 ] @ anonymous ())
let show (file, line, first, last) = Printf.printf "%s %d %d %d\n" file line first last
let () =
  show __POS__;
  show (fst (__POS_OF__ (1 +
    2)));
  print_endline (fst (__LOC_OF__ "x"));
  let line, x = __LINE_OF__
    2.5 in
  Printf.printf "%d %g\n" line x
