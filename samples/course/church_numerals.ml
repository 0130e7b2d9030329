(* Arithmetic on Church numerals: nothing but closures. *)
let zero _ x = x
let successor n f x = f (n f x)
let plus m n f x = m f (n f x)
let times m n f = m (n f)
let rec numeral k = if k = 0 then zero else successor (numeral (k - 1))
let show n = print_int (n (fun k -> k + 1) 0); print_newline ()
let () = show (plus (numeral 20) (numeral 22)); show (times (numeral 60) (times (numeral 12) (numeral 9)))
