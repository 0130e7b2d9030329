(* covers: Unix *)

(* Every path stays inside the folder "box", which each sequence finds with a file and a folder in it. *)
let path =
  drawn_by (fun () -> one_of [| "box/a"; "box/a"; "box/b"; "box/in"; "box/in/a"; "box/a/b"; "box/no/a"; "box/a\000"; "" |]) string

let entries folder =
  let handle = Unix.opendir folder in
  let rec rest () = match Unix.readdir handle with entry -> entry :: rest () | exception End_of_file -> [] in
  ignore (Unix.readdir handle);
  Unix.rewinddir handle;
  let all = rest () in
  Unix.closedir handle;
  List.sort compare all

let rec remove_all path =
  if (Unix.lstat path).st_kind <> S_DIR then Unix.unlink path
  else (Array.iter (fun name -> remove_all (path ^ "/" ^ name)) (Sys.readdir path); Unix.rmdir path)

let () =
  before_each_sequence (fun () ->
      if Sys.file_exists "box" then remove_all "box";
      ignore (Unix.umask 0o022);
      List.iter (fun folder -> Unix.mkdir folder 0o700) [ "box"; "box/in" ];
      close_out (open_out "box/a"));
  after_each_call (fun () -> List.iter say (entries "box"))

let status =
  only_shown (fun (s : Unix.stats) ->
      List.iter say_int [ Hashtbl.hash s.st_kind; s.st_perm ];
      if s.st_kind <> S_DIR then List.iter say_int [ s.st_nlink; s.st_size ])

let date =
  let draw () : Unix.tm =
    let part = Array.of_list (several 6 (fun () -> below 140 - 20)) in
    { tm_sec = part.(0); tm_min = part.(1); tm_hour = part.(2); tm_mday = part.(3); tm_mon = part.(4); tm_year = part.(5);
      tm_wday = 0; tm_yday = 0; tm_isdst = false }
  in
  kind draw (fun date -> say_int (Hashtbl.hash_param 20 20 date))

let with_file use path =
  let descriptor = Unix.openfile path [ O_RDWR; O_CREAT ] 0o666 in
  Fun.protect ~finally:(fun () -> Unix.close descriptor) (fun () -> use descriptor)

let () =
  let permissions = drawn_by (fun () -> 0o700 + below 0o100) int and size = between (-1) 40 in
  let time = drawn_by (fun () -> float_of_int (1 + below 1_000_000_000) /. 4.) float in
  let target = drawn_by (fun () -> one_of [| "a"; "b"; "none" |]) string in
  call "gmtime" Unix.gmtime (time @-> date);
  call "mktime" Unix.mktime (date @-> tuple2 float date);
  call "error_message" (fun n -> Unix.error_message (EUNKNOWNERR n)) (between 0 140 @-> string);
  call "stat" Unix.stat (path @-> status);
  call "lstat" Unix.lstat (path @-> status);
  call "LargeFile.stat" (fun path -> let s = Unix.LargeFile.stat path in if s.st_kind = S_DIR then 0L else s.st_size) (path @-> int64);
  call "chmod" Unix.chmod (path @-> permissions @-> unit);
  call "chown" (fun path -> Unix.chown path (Unix.geteuid ()) (Unix.getegid ())) (path @-> unit);
  call "umask" Unix.umask (between 0 0o77 @-> int);
  call "truncate" Unix.truncate (path @-> size @-> unit);
  call "utimes" (fun path a b -> Unix.utimes path a b; let s = Unix.stat path in (s.st_atime, s.st_mtime))
    (path @-> time @-> time @-> tuple2 float float);
  call "link" (fun follow -> Unix.link ?follow) (option bool @-> path @-> path @-> unit);
  call "symlink" (fun target path -> Unix.symlink target path) (target @-> path @-> unit);
  call "readlink" Unix.readlink (path @-> string);
  call "unlink" Unix.unlink (path @-> unit);
  call "rename" Unix.rename (path @-> path @-> unit);
  call "mkdir" Unix.mkdir (path @-> permissions @-> unit);
  call "rmdir" Unix.rmdir (path @-> unit);
  call "access" (fun path -> Unix.access path [ R_OK; W_OK ]) (path @-> unit);
  call "opendir" entries (path @-> list string);
  call "through a descriptor"
    (fun size permissions text ->
      with_file (fun descriptor ->
          Unix.ftruncate descriptor size;
          Unix.fchmod descriptor permissions;
          say_int (Unix.lseek descriptor (-1) SEEK_END);
          say_int (Unix.write_substring descriptor text 0 (String.length text));
          Unix.fstat descriptor))
    (size @-> permissions @-> string @-> path @-> status);
  call "read an empty pipe"
    (fun () ->
      let reading, writing = Unix.pipe () in
      Unix.set_nonblock reading;
      Fun.protect ~finally:(fun () -> List.iter Unix.close [ reading; writing ]) (fun () -> Unix.read reading (Bytes.create 1) 0 1))
    (unit @-> int)
