(* Reads a command line. *)

type spec =
  | Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)

type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

exception Help of string
exception Bad of string

let current = ref 0

(* ---- The usage text ---- *)

open struct
  exception Help_wanted

  let is_help key = key = "-help" || key = "--help"
  let spec_of key options = List.find_map (fun (name, spec, _) -> if (name : key) = key then Some spec else None) options
  let after text start = String.sub text start (String.length text - start)

  let with_help options =
    let missing = List.filter (fun key -> Option.is_none (spec_of key options)) [ "-help"; "--help" ] in
    options @ List.map (fun key -> (key, Unit (fun () -> raise Help_wanted), " Display this list of options")) missing

  let listed opening separator closing = function
    | [] -> "<none>"
    | symbols -> opening ^ String.concat separator symbols ^ closing

  let usage_line = function
    | _, _, "" -> ""
    | key, Symbol (symbols, _), doc -> "  " ^ key ^ " " ^ listed "{" "|" "}" symbols ^ doc ^ "\n"
    | key, _, doc -> "  " ^ key ^ " " ^ doc ^ "\n"

  (* A doc is the name of the argument, a tab or else a space, and the description. *)
  let description_start doc =
    let rec past_spaces i = if i < String.length doc && doc.[i] = ' ' then past_spaces (i + 1) else i in
    match (String.index_opt doc '\t', String.index_opt doc ' ') with
    | Some i, _ | None, Some i -> past_spaces (i + 1)
    | None, None -> String.length doc

  let without_tab doc =
    match String.index_opt doc '\t' with None -> doc | Some i -> String.sub doc 0 i ^ " " ^ after doc (i + 1)

  let head_width = function
    | key, Symbol _, _ -> String.length key
    | key, _, doc -> String.length key + description_start doc

  let padded width ((key, spec, doc) as option) =
    let spaces count = String.make (max 0 count) ' ' and start = description_start doc and doc = without_tab doc in
    match spec with
    | _ when doc = "" -> option
    | Symbol _ -> (key, spec, "\n   " ^ spaces (width - start) ^ doc)
    | _ -> (key, spec, String.sub doc 0 start ^ spaces (width - head_width option) ^ after doc start)
end

let usage_string options (message : usage_msg) =
  String.concat "" (message :: "\n" :: List.map usage_line (with_help options))

let usage options message = prerr_string (usage_string options message)

let align ?(limit = max_int) (options : (key * spec * doc) list) : (key * spec * doc) list =
  let options = with_help options in
  let widest = List.fold_left (fun widest option -> max widest (head_width option)) 0 options in
  List.map (padded (min limit widest)) options

(* ---- Parsing ---- *)

open struct
  (* Obeys the option `word`, which is at `!current`. `attached` is what follows its `=`. *)
  let rec obey ~may_expand current (words : string array ref) word attached spec =
    let refuse argument wanted =
      raise (Bad ("wrong argument '" ^ argument ^ "'; option '" ^ word ^ "' expects " ^ wanted))
    in
    let take_none () = Option.iter (fun argument -> refuse argument "no argument") attached in
    let has_next () = !current + 1 < Array.length !words in
    let take convert wanted use =
      let argument =
        match attached with
        | Some argument -> argument
        | None -> if has_next () then !words.(!current + 1) else raise (Bad ("option '" ^ word ^ "' needs an argument"))
      in
      match convert argument with
      | None -> refuse argument wanted
      | Some value -> use value; if attached = None then incr current
    in
    let take_string use = take Option.some "a string" use in
    let obey spec = obey ~may_expand current words word attached spec in
    match spec with
    | Unit f -> take_none (); f ()
    | Set flag -> take_none (); flag := true
    | Clear flag -> take_none (); flag := false
    | Bool f -> take bool_of_string_opt "a boolean" f
    | String f -> take_string f
    | Int f -> take int_of_string_opt "an integer" f
    | Float f -> take float_of_string_opt "a float" f
    | Set_string cell -> obey (String (( := ) cell))
    | Set_int cell -> obey (Int (( := ) cell))
    | Set_float cell -> obey (Float (( := ) cell))
    | Symbol (symbols, f) -> take (fun text -> List.find_opt (String.equal text) symbols) ("one of: " ^ listed "" " " "" symbols) f
    | Tuple specs -> take_none (); List.iter obey specs
    | Rest f -> take_none (); while has_next () do take_string f done
    | Rest_all f ->
        let rest = ref [] in
        obey (Rest (fun argument -> rest := argument :: !rest));
        f (List.rev !rest)
    | Expand expand ->
        if not may_expand then invalid_arg "Arg.Expand is is only allowed with Arg.parse_and_expand_argv_dynamic";
        let inserted = ref [||] in
        take_string (fun argument -> inserted := expand argument);
        let next = !current + 1 in
        words := Array.concat [ Array.sub !words 0 next; !inserted; Array.sub !words next (Array.length !words - next) ]

  let obey_word ~may_expand current words options anonymous =
    let word = !words.(!current) in
    let unknown () = raise (if is_help word then Help_wanted else Bad ("unknown option '" ^ word ^ "'")) in
    if not (String.starts_with ~prefix:"-" word) then anonymous word
    else
      match (spec_of word options, String.index_opt word '=') with
      | Some spec, _ -> obey ~may_expand current words word None spec
      | None, None -> unknown ()
      | None, Some i -> (
          match spec_of (String.sub word 0 i) options with
          | Some spec -> obey ~may_expand current words word (Some (after word (i + 1))) spec
          | None -> unknown ())

  let parse_words ~may_expand current words (options : (key * spec * doc) list ref) (anonymous : anon_fun) message =
    let program = if !current >= 0 && !current < Array.length !words then !words.(!current) else "(?)" in
    incr current;
    while !current < Array.length !words do
      (try obey_word ~may_expand current words !options anonymous with
      | Help_wanted -> raise (Help (usage_string !options message))
      | Bad fault -> raise (Bad (program ^ ": " ^ fault ^ ".\n" ^ usage_string !options message)));
      incr current
    done

  let or_exit parse = try parse () with Bad text -> prerr_string text; exit 2 | Help text -> print_string text; exit 0
end

let parse_and_expand_argv_dynamic current words options anonymous message =
  parse_words ~may_expand:true current words options anonymous message

let parse_argv_dynamic ?(current = current) words options anonymous message =
  parse_words ~may_expand:false current (ref words) options anonymous message

let parse_argv ?current words options anonymous message = parse_argv_dynamic ?current words (ref options) anonymous message
let parse_dynamic options anonymous message = or_exit (fun () -> parse_argv_dynamic Sys.argv options anonymous message)
let parse options anonymous message = parse_dynamic (ref options) anonymous message

let parse_expand options anonymous message =
  or_exit (fun () -> parse_and_expand_argv_dynamic (ref !current) (ref Sys.argv) (ref options) anonymous message)

(* ---- Files of arguments ---- *)

open struct
  let read_ended_by terminator path =
    match List.rev (String.split_on_char terminator (In_channel.with_open_bin path In_channel.input_all)) with
    | "" :: words | words -> Array.of_list (List.rev words)

  let write_ended_by terminator path words =
    let channel = open_out_bin path in
    Array.iter (fun word -> output_string channel word; output_char channel terminator) words;
    close_out channel

  let without_return line = if String.ends_with ~suffix:"\r" line then String.sub line 0 (String.length line - 1) else line
end

let read_arg path = Array.map without_return (read_ended_by '\n' path)
let read_arg0 path = read_ended_by '\000' path
let write_arg path words = write_ended_by '\n' path words
let write_arg0 path words = write_ended_by '\000' path words
