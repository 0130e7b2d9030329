(* fuzz: Arg Filename *)
(* skip: Arg.parse_argv Arg.parse_argv_dynamic Arg.parse_and_expand_argv_dynamic
   Arg.parse Arg.parse_dynamic Arg.parse_expand Arg.usage Arg.current Arg.write_arg Arg.write_arg0
   Filename.temp_file Filename.open_temp_file Filename.temp_dir Filename.get_temp_dir_name *)

(* Paths, and command lines. *)

let string = drawn_by (fun () -> String.concat "" (several (below 6) (fun () -> one_of [| "a"; "b'"; "."; "."; "/"; "/"; " "; "\t" |]))) string
let one_word_of words = drawn_by (fun () -> one_of words) string
let arg_key = one_word_of [| "-a"; "-b"; "--long"; "-a=1"; "-"; "-help"; "--help" |]
let word = one_word_of [| "-a"; "-a"; "-b"; "-b"; "--long"; "--long=2"; "-b=x"; "-a="; "-a=1"; "1"; "2.5"; "true"; "x"; "x"; ""; "-"; "-help" |]
let arg_doc = string
let arg_usage_msg = string
let arg_anon_fun = string @-> unit

(* The cells that options set are shown after each call. *)
let flag = ref false and text = ref "" and number = ref 0 and real = ref 0.

let rec spec () : Arg.spec =
  match below 16 with
  | 0 -> Unit ((unit @-> unit).draw ())
  | 1 -> Bool bool.show
  | 2 -> Set flag
  | 3 -> Clear flag
  | 4 -> String (arg_anon_fun.draw ())
  | 5 -> Set_string text
  | 6 -> Int say_int
  | 7 -> Set_int number
  | 8 -> Float float.show
  | 9 -> Set_float real
  | 10 -> Tuple (several (below 3) spec)
  | 11 -> Symbol (several (below 3) word.draw, say)
  | 12 -> Rest say
  | 13 -> Rest_all (list string).show
  | 14 -> Expand (fun _ -> Array.of_list (several (below 3) word.draw))
  | _ -> String (fun text -> raise (Arg.Bad text))

let arg_spec = kind spec ignore

let () =
  before_each_sequence (fun () -> flag := false; text := ""; number := 0; real := 0.);
  after_each_call (fun () -> bool.show !flag; say !text; say_int !number; float.show !real);
  let options = list (tuple3 arg_key arg_spec arg_doc) and words = array word in
  let parsing name parse =
    let run options words anonymous =
      let current = ref (below 2) in
      (try parse current words options anonymous "usage" with Arg.Bad text -> say "Bad"; say text | Arg.Help text -> say text);
      !current
    in
    for _ = 1 to 5 do call name run (options @-> words @-> arg_anon_fun @-> int) done
  in
  parsing "Arg.parse_argv" (fun current -> Arg.parse_argv ~current);
  parsing "Arg.parse_argv_dynamic" (fun current words options -> Arg.parse_argv_dynamic ~current words (ref options));
  parsing "Arg.parse_and_expand_argv_dynamic" (fun current words options ->
      Arg.parse_and_expand_argv_dynamic current (ref words) (ref options));
  let lines = array (one_word_of [| "a"; ""; "b\r"; "\r\r"; "c\nd"; "e\000" |]) in
  let through_file write read words = write "arguments" words; read "arguments" in
  call "Arg.read_arg" (through_file Arg.write_arg Arg.read_arg) (lines @-> array string);
  call "Arg.read_arg0" (through_file Arg.write_arg0 Arg.read_arg0) (lines @-> array string);
  call "Arg.read_arg" (through_file Arg.write_arg0 Arg.read_arg) (lines @-> array string)
