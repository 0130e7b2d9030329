(* The calls of runtime/posix.cpp, in its order, and the handlers of signals. The numbers here are Linux's.

   `out` is an array of ints for the call to fill in. `text` is bytes to fill in, and the call gives the length that it
   needs. *)

type call =
  | Clock (* In microseconds, like the next two. *)
  | Times (* out *)
  | Sleep (* time *)
  | Split_time (* seconds, is_local, out *)
  | Join_time (* out, which starts with the date's parts *)
  | Variable (* index, text *)
  | Set_variable (* name, value *)
  | Error_message (* errno, text *)
  | Status (* path, out *)
  | Link_status (* path, out *)
  | Descriptor_status (* descriptor, out *)
  | Access (* path, mode *)
  | Is_terminal (* descriptor *)
  | Real_path (* path, text *)
  | Read_link (* path, text *)
  | Open (* path, flags, permissions *)
  | Close (* descriptor *)
  | Read (* descriptor, bytes, start, count *)
  | Write (* descriptor, bytes, start, count *)
  | Seek (* descriptor, offset, origin *)
  | Pipe (* flags, out *)
  | Duplicate (* descriptor, target or -1, flags *)
  | Unlink (* path *)
  | Rename (* path, path *)
  | Make_folder (* path, permissions *)
  | Remove_folder (* path *)
  | Change_folder (* path *)
  | Process
  | Parent
  | User
  | Fork
  | Execute (* program, arguments, environment, whether to search PATH *)
  | Spawn (* program, arguments, environment, the three standard descriptors *)
  | Wait (* process, flags, out *)
  | Kill (* process, signal *)
  | Exit_at_once (* status *)
  | Set_signal (* signal, disposition, dispatcher *)
  | Take_signal
  | End_signal (* signal *)
  | Timer (* which, time or -1, interval, out *)
  | Set_mode (* path, permissions *)
  | Set_descriptor_mode (* descriptor, permissions *)
  | Set_owner (* path, user, group *)
  | Set_descriptor_owner (* descriptor, user, group *)
  | Set_times (* path, time of access, time of change: both 0 for now *)
  | Set_size (* path, size *)
  | Set_descriptor_size (* descriptor, size *)
  | Mask (* permissions *)
  | Link (* path, new path, whether to follow a symbolic link *)
  | Symbolic_link (* path, new path *)
  | Make_pipe (* path, permissions *)
  | Control (* descriptor, and a command of fcntl with its number *)
  | Identities (* out: the effective user, the group, the effective group *)
  | Host_name (* text *)
  | Nice (* increment. It gives the new niceness, plus 20. *)
  | Session

(* A failure is minus its errno. *)
external call : call -> 'a -> 'b -> 'c -> 'd -> int = "miser_posix"

(* ---- Signals ---- *)

type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)

external code : string -> int -> char = "%string_get"

(* OCaml's number for a signal that it names is minus its place here. *)
let signal_numbers =
  "\006\014\008\001\004\002\009\013\003\011\015\010\012\017\018\019\020\021\022\026\027\007\029\031\005\023\024\025"

let named_signals = 28
let system_signal n = if n < 0 && n >= -named_signals then int_of_char (code signal_numbers (-1 - n)) else n

let portable_signal n =
  let rec from named = if named < -named_signals then n else if system_signal named = n then named else from (named - 1) in
  from (-1)

let handlers : (int * (int -> unit)) list ref = ref []
let rec handler_in all (signal : int) = match all with [] -> None | (n, f) :: rest -> if n = signal then Some f else handler_in rest signal
let rec without (signal : int) = function [] -> [] | ((n, _) as first) :: rest -> if n = signal then rest else first :: without signal rest

let rec run_handlers () =
  let signal = call Take_signal () () () () in
  if signal > 0 then begin
    let finish () = ignore (call End_signal signal () () ()) in
    match match handler_in !handlers signal with Some handle -> handle (portable_signal signal) | None -> () with
    | () -> finish (); run_handlers ()
    | exception failure -> finish (); raise failure
  end

external watch_collections : (unit -> unit) -> int = "miser_watch_collections"

let after_each_collection handle =
  let signal = watch_collections run_handlers in
  if handler_in !handlers signal == None then handlers := (signal, handle) :: !handlers

(* The runtime keeps SIGSEGV, by which it finds a stack overflow. *)
let signal portable behavior =
  let signal = system_signal portable and segmentation_fault = 11 in
  if signal <= 0 || signal > 64 then invalid_arg "Sys.signal: unavailable signal";
  let disposition = match behavior with Signal_default -> 0 | Signal_ignore -> 1 | Signal_handle _ -> 2 in
  let was_ignored = if signal = segmentation_fault then 0 else call Set_signal signal disposition run_handlers () in
  if was_ignored < 0 then raise (Sys_error "Invalid argument");
  let old = handler_in !handlers signal and others = without signal !handlers in
  handlers := (match behavior with Signal_handle handle -> (signal, handle) :: others | _ -> others);
  match old with Some handle -> Signal_handle handle | None -> if was_ignored = 1 then Signal_ignore else Signal_default
