(* The types of long tuples are collected. One that is still held stays equal to itself, however it is made again. *)
method total (last : int) = last
method total (first : int) rest... = first + (total rest... :?> int)

method pack items... = items
method without_first _ rest... = rest
method same_type (_ : 'a) (_ : 'a) = true
method same_type _ _ = false

let range count = List.init count Fun.id
let churn () = ignore (total (range 2000)...); Gc.full_major ()
let show answer = print_endline (string_of_bool (answer :?> bool))

let () =
  let held = pack (range 700)... in
  (* Only the pair's type, which lasts, holds that of its first part. *)
  let pair = pack (pack (range 800)...) "x" in
  churn ();
  show (same_type held (without_first (range 701)...));
  show (same_type held (pack (range 701)...));
  show (same_type pair (pack (without_first (range 801)...) "y"));
  churn ();
  print_endline (string_of_bool (pair = pack (pack (range 800)...) "x"));
  print_int (total held... :?> int)
