(* The look-and-say sequence: run-length coding into bytes. *)
let describe text =
  let said = Bytes.create (2 * String.length text) and length = ref 0 and start = ref 0 in
  for i = 1 to String.length text do
    if i = String.length text || text.[i] <> text.[!start] then begin
      Bytes.set said !length (Char.chr (48 + i - !start));
      Bytes.set said (!length + 1) text.[!start];
      length := !length + 2;
      start := i
    end
  done;
  Bytes.sub_string said 0 !length

let rec term n = if n = 1 then "1" else describe (term (n - 1))
let () = print_endline (term 8); print_int (String.length (term 28)); print_newline ()
