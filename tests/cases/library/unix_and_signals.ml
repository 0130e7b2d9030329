(* Unix's times, environment, files and processes, and handlers of signals. *)
open Unix

let attempt f = try f () with Unix_error (error, _, _) as failure -> Printf.printf "%s: %s\n" (Printexc.to_string failure) (error_message error)

let show = function
  | WEXITED code -> Printf.printf "exited %d\n%!" code
  | WSIGNALED signal -> Printf.printf "killed %b\n%!" (signal = Sys.sigkill)
  | WSTOPPED _ -> print_endline "stopped"

let () =
  putenv "TZ" "EAST-2";
  putenv "LONG" (String.make 300 'x');
  Printf.printf "%s %b\n" (getenv "TZ") (Array.mem ("LONG=" ^ String.make 300 'x') (environment ()));
  let date = gmtime 951_827_696.5 in
  Printf.printf "%d-%d-%d %d:%d:%d %d %d %b\n" date.tm_year date.tm_mon date.tm_mday date.tm_hour date.tm_min date.tm_sec date.tm_wday date.tm_yday date.tm_isdst;
  let seconds, normal = mktime { date with tm_mday = 31 } in
  Printf.printf "%.0f %d %d %d\n" seconds normal.tm_mon normal.tm_mday (localtime 0.).tm_hour;
  let before = gettimeofday () in
  sleepf 0.002;
  Printf.printf "%b %b %b\n" (gettimeofday () > before +. 0.001) (Float.is_integer (time ())) ((times ()).tms_utime >= 0.)

let () =
  let home = getcwd () and folder = Filename.temp_dir "unix" "" in
  chdir folder;
  let file = openfile "a" [ O_RDWR; O_CREAT ] 0o600 and bytes = Bytes.make 4 '.' in
  let written = write_substring file (String.init 70_000 (fun i -> Char.chr (48 + (i mod 10)))) 0 70_000 in
  let position = lseek file (-3) SEEK_END in
  let got = read file bytes 0 4 in
  Printf.printf "%d %d %d %s %b\n" written position got (Bytes.to_string bytes) (isatty file);
  show (system "ln -s a link");
  let status = stat "link" in
  Printf.printf "%d %o %b %b %s\n" status.st_size status.st_perm (status = fstat file) ((lstat "link").st_kind = S_LNK) (readlink "link");
  Printf.printf "%b %b %b\n" (Sys.is_regular_file "a") (Sys.is_regular_file "/dev/null") (abs_float (status.st_mtime -. time ()) < 1e4);
  close file;
  attempt (fun () -> close file);
  attempt (fun () -> access "a" [ R_OK; X_OK ]);
  attempt (fun () -> ignore (stat "a\000"));
  attempt (fun () -> mkdir "a" 0o700);
  rename "a" "b";
  List.iter unlink [ "b"; "link" ];
  chdir home;
  rmdir folder

let () =
  let output, input = open_process "tr a-z A-Z; exit 3" in
  output_string input "shout\n";
  close_out input;
  print_endline (input_line output);
  show (close_process (output, input));
  let ((_, _, errors) as channels) = open_process_full "echo $ONLY >&2" [| "ONLY=this" |] in
  print_endline (input_line errors);
  show (close_process_full channels);
  attempt (fun () -> ignore (create_process "no such program" [| "x" |] stdin stdout stderr));
  attempt (fun () -> execv "/no/such/program" [| "x" |]);
  flush_all ();
  let reading, writing = pipe () in
  (match fork () with 0 -> dup2 writing stdout; execvp "echo" [| "echo"; "replaced" |] | child -> show (snd (waitpid [] child)));
  print_endline (input_line (in_channel_of_descr reading));
  let sleeper = create_process "sleep" [| "sleep"; "100" |] stdin stdout stderr in
  kill sleeper Sys.sigkill;
  show (snd (wait ()))

let () =
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun signal -> Printf.printf "handled %b\n" (signal = Sys.sigusr1)));
  kill (getpid ()) Sys.sigusr1;
  (match Sys.signal Sys.sigusr1 Signal_ignore with Signal_handle _ -> kill (getpid ()) Sys.sigusr1 | _ -> assert false);
  Sys.catch_break true;
  let reading = in_channel_of_descr (fst (pipe ())) in
  try
    ignore (create_process "sh" [| "sh"; "-c"; "kill -INT $PPID" |] stdin stdout stderr);
    print_endline (input_line reading)
  with Sys.Break -> print_endline "interrupted"
(* varies: output, as under qemu-user `posix_spawn` cannot report a missing program *)
