(* Paths, as Unix writes them. *)

let current_dir_name = "."
let parent_dir_name = ".."
let dir_sep = "/"
let null = "/dev/null"

let concat folder name = if folder = "" || String.ends_with ~suffix:"/" folder then folder ^ name else folder ^ "/" ^ name
let is_relative path = not (String.starts_with ~prefix:"/" path)
let is_implicit path = is_relative path && not (String.starts_with ~prefix:"./" path || String.starts_with ~prefix:"../" path)

(* ---- Parts ---- *)

open struct
  (* Moves `stop` to the left over the characters of which this holds. *)
  let rec back_over holds path stop = if stop > 0 && holds path.[stop - 1] then back_over holds path (stop - 1) else stop
  let back_over_slashes path stop = back_over (fun c -> c = '/') path stop
  let back_over_name path stop = back_over (fun c -> c <> '/') path stop
  let without_last count path = String.sub path 0 (String.length path - count)

  (* The dots that a name starts with begin no extension. *)
  let extension_length path =
    let dot = back_over (fun c -> c <> '.' && c <> '/') path (String.length path) - 1 in
    if dot < 0 || path.[dot] = '/' || back_over (fun c -> c = '.') path dot = back_over_name path dot then 0
    else String.length path - dot
end

let basename path =
  let stop = back_over_slashes path (String.length path) in
  let start = back_over_name path stop in
  if path = "" then "." else if stop = 0 then "/" else String.sub path start (stop - start)

let dirname path =
  let stop = back_over_slashes path (back_over_name path (back_over_slashes path (String.length path))) in
  if stop > 0 then String.sub path 0 stop else if is_relative path then "." else "/"

let check_suffix path suffix = String.ends_with ~suffix path
let chop_suffix_opt ~suffix path = if check_suffix path suffix then Some (without_last (String.length suffix) path) else None

let chop_suffix path suffix =
  match chop_suffix_opt ~suffix path with Some rest -> rest | None -> invalid_arg "Filename.chop_suffix"

let extension path = let count = extension_length path in String.sub path (String.length path - count) count
let remove_extension path = without_last (extension_length path) path
let chop_extension path = if extension_length path = 0 then invalid_arg "Filename.chop_extension" else remove_extension path

(* ---- For the shell ---- *)

let quote word = "'" ^ String.concat "'\\''" (String.split_on_char '\'' word) ^ "'"

let quote_command program ?stdin ?stdout ?stderr arguments =
  let redirect operator = function None -> "" | Some path -> operator ^ quote path in
  String.concat " " (List.map quote (program :: arguments))
  ^ redirect " <" stdin ^ redirect " >" stdout
  ^ if stderr <> None && stderr = stdout then " 2>&1" else redirect " 2>" stderr

(* ---- Temporary files ---- *)

open struct
  external entropy : unit -> int = "miser_entropy"
  let temporary_folder = ref (try Sys.getenv "TMPDIR" with Not_found -> "/tmp")

  (* `create` fails if the path is taken. *)
  let create_fresh ?(temp_dir = !temporary_folder) prefix suffix create =
    let rec attempt tries_left =
      let path = concat temp_dir (prefix ^ String.init 6 (fun _ -> "0123456789abcdef".[entropy () land 15]) ^ suffix) in
      try create path with Sys_error _ when tries_left > 0 -> attempt (tries_left - 1)
    in
    attempt 20
end

let get_temp_dir_name () = !temporary_folder
let set_temp_dir_name path = temporary_folder := path

let open_temp_file ?(mode = [ Open_text ]) ?(perms = 0o600) ?temp_dir prefix suffix =
  create_fresh ?temp_dir prefix suffix (fun path ->
      (path, open_out_gen (Open_wronly :: Open_creat :: Open_excl :: mode) perms path))

let temp_file ?temp_dir prefix suffix =
  let path, channel = open_temp_file ?temp_dir prefix suffix in
  close_out channel;
  path

let temp_dir ?temp_dir ?(perms = 0o700) prefix suffix =
  create_fresh ?temp_dir prefix suffix (fun path -> Sys.mkdir path perms; path)
