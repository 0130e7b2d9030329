(* `bscanf_format` starts with what a failed conversion has read, which is not a prefix that `%x` implies. *)
let attempt read = try print_endline (read ()) with Scanf.Scan_failure message -> print_endline message

let () =
  let source = Scanf.Scanning.from_string {|"%d"0x"%d"|} in
  attempt (fun () -> Scanf.bscanf source "%x" string_of_int);
  attempt (fun () -> Scanf.bscanf_format source "%d" string_of_format);
  attempt (fun () -> Scanf.bscanf source "%i" string_of_int);
  attempt (fun () -> Scanf.bscanf_format source "%d" string_of_format)
