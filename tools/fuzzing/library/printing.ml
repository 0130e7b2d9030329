(* covers: Printf *)

(* A format is drawn as text, and gets its type from a model. *)
let maybe text = if one_in 4 then text else ""
let number () = if one_in 2 then "" else string_of_int (one_of [| 1; 2; 3; 5; 8; 13; 25 |])
let precision () = if one_in 2 then "" else "." ^ one_of [| "0"; "1"; "2"; "6"; "17"; "" |]
let flags () = String.concat "" (List.map maybe [ "-"; "0"; "+"; " "; "#" ])
let letter letters = String.make 1 letters.[below (String.length letters)]
let joined parts = String.concat "" (List.map (fun part -> part ()) parts)
let fixed text () = text

let plain () =
  maybe (one_of [| "a"; " "; "%%"; "%@"; "%,"; "%!"; "@@"; "@."; "@ "; "@[<v 2>"; "@]"; "@;<1 2>"; "@<3>"; "@{<t>"; "@%%"; "\n" |])

let format ?(width = number) ?(precision = precision) size letters model =
  let last () = letter letters in
  let draw () = joined [ plain; fixed "%"; flags; width; precision; fixed size; last; plain ] in
  let show text = say text; Scanf.format_from_string text model in
  fun () -> show (draw ())

let star = fixed "*" and point_star = fixed ".*" and small = between (-12) 12

let () =
  let prints name draw kind = action name (fun () -> kind.show (Printf.sprintf (draw ()))) in
  prints "%d" (format "" "diuxXo" "%d") (any_int @-> string);
  prints "%ld" (format "l" "diuxXo" "%ld") (int32 @-> string);
  prints "%Ld" (format "L" "diuxXo" "%Ld") (int64 @-> string);
  prints "%f" (format "" "feEgG" "%f") (float @-> string);
  prints "%F" (format "" "FhH" "%f") (float @-> string);
  prints "%s" (format "" "sS" "%s") (string @-> string);
  prints "%c" (format ~width:(fixed "") "" "cC" "%c") (char @-> string);
  prints "%b" (format "" "bB" "%b") (bool @-> string);
  prints "%*d" (format ~width:star "" "diuxXo" "%*d") (small @-> any_int @-> string);
  prints "%.*d" (format ~precision:point_star "" "diuxXo" "%.*d") (small @-> any_int @-> string);
  prints "%*.*f" (format ~width:star ~precision:point_star "" "feEgGFhH" "%*.*f") (small @-> small @-> float @-> string);
  prints "%*s" (format ~width:star ~precision:(fixed "") "" "sS" "%*s") (small @-> string @-> string)

(* The compiler expands a full application to a literal. *)
let () =
  call "literal integers" (fun n -> Printf.sprintf "%d|%i|%5d|%-5d|%05d|%+d|% d|%u|%#x|%X|%#o|%#d|%.4d" n n n n n n n n n n n n n)
    (any_int @-> string);
  call "literal boxed integers" (fun m n -> Printf.sprintf "%ld|%#lx|%12lu|%Ld|%Lo|%+Li" m m m n n n) (int32 @-> int64 @-> string);
  call "literal floats" (fun x -> Printf.sprintf "%f|%.0f|%+08.2f|%e|%G|%F|%12.3F|%#F|%h|%.2H" x x x x x x x x x x)
    (float @-> string);
  call "literal text" (fun s c b -> Printf.sprintf "%s|%S|%7s|%-7S|%c|%C|%b|%6B|%%@[%@" s s s s c c b b)
    (string @-> char @-> bool @-> string);
  call "literal stars" (fun w p x -> Printf.sprintf "%*d|%.*f|%-*.*e" w p p x w p x) (small @-> small @-> float @-> string);
  call "formats as arguments" (fun n -> Printf.sprintf "%(%d%)|%{%5x %s%}" "<%4x>" n "%d%s") (any_int @-> string)

(* Each function, with printers that log, both expanded and partly applied. *)
let buffer_t = pool (fun () -> Buffer.create 1) (fun b -> string.show (Buffer.contents b))

let with_file write =
  Out_channel.with_open_bin "a" (fun file ->
      attempt (fun () -> write file);
      say (In_channel.with_open_bin "a" In_channel.input_all));
  In_channel.with_open_bin "a" In_channel.input_all

let () =
  let text = item @-> string and to_text show () x = show x and to_buffer show b x = Buffer.add_string b (show x) in
  let to_file show file x = output_string file (show x) in
  let layout () = format_of_string "<%a|%d%!|%a>" and late f = Sys.opaque_identity f in
  let both name kind expanded interpreted = call name expanded kind; call (name ^ ", interpreted") interpreted kind in
  both "Printf.sprintf" (text @-> item @-> int @-> string)
    (fun f x n -> Printf.sprintf "<%a|%d%!|%t>" (to_text f) x n (fun () -> f x))
    (fun f x n -> late (Printf.sprintf (layout ()) (to_text f) x) n (to_text f) x);
  both "Printf.ksprintf" ((string @-> item) @-> text @-> item @-> item)
    (fun k f x -> Printf.ksprintf k "%a%s" (to_text f) x "!")
    (fun k f x -> Printf.ksprintf k (layout ()) (to_text f) x 1 (to_text f) x);
  both "Printf.bprintf" (buffer_t @-> text @-> item @-> unit)
    (fun b f x -> Printf.bprintf b "<%a|%d%!|%a>" (to_buffer f) x 1 (to_buffer f) x)
    (fun b f x -> Printf.bprintf b (layout ()) (to_buffer f) x 1 (to_buffer f) x);
  both "Printf.kbprintf" ((buffer_t @-> item) @-> buffer_t @-> any_int @-> item)
    (fun k b n -> Printf.kbprintf k b "%3d" n)
    (fun k b n -> late (Printf.kbprintf k b "%3d") n);
  both "Printf.fprintf" (text @-> item @-> string)
    (fun f x -> with_file (fun file -> Printf.fprintf file "<%a|%d%!|%a>" (to_file f) x 1 (to_file f) x))
    (fun f x -> with_file (fun file -> Printf.fprintf file (layout ()) (to_file f) x 1 (to_file f) x));
  both "Printf.kfprintf" (char @-> string)
    (fun c -> with_file (fun file -> Printf.kfprintf (fun file -> say_int (pos_out file)) file "%c%C" c c))
    (fun c -> with_file (fun file -> late (Printf.kfprintf (fun file -> say_int (pos_out file)) file "%c%C" c) c));
  both "Printf.printf" (any_int @-> unit)
    (fun n -> Printf.printf " %d" n; Printf.eprintf " %x%!" n; Printf.printf "%!")
    (fun n -> late (Printf.printf " %d") n; late (Printf.eprintf " %x%!") n; flush stdout);
  both "Printf.ifprintf" (text @-> item @-> unit)
    (fun f x -> Printf.ifprintf () "%a%*d" (to_text f) x 1 2)
    (fun f x -> Printf.ifprintf () (layout ()) (to_text f) x 1 (to_text f) x);
  both "Printf.ikfprintf" ((item @-> item) @-> item @-> item)
    (fun k x -> Printf.ikfprintf k x "%s%.*f" "a" 1 2.)
    (fun k x -> late (Printf.ikfprintf k x "%s%.*f" "a") 1 2.);
  call "Printf.ikbprintf" (fun k b -> Printf.ibprintf b "%d" 1; Printf.ikbprintf k b "%d" 2)
    ((buffer_t @-> item) @-> buffer_t @-> item)
