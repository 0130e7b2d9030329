(* Buffers for lexers, and the engine that runs the tables of ocamllex. Generated code reads and writes the
   records' fields, so they are OCaml's. *)

type position = { pos_fname : string; pos_lnum : int; pos_bol : int; pos_cnum : int }

let dummy_pos = { pos_fname = ""; pos_lnum = 0; pos_bol = 0; pos_cnum = -1 }

type lexbuf = {
  refill_buff : lexbuf -> unit;
  mutable lex_buffer : bytes;
  mutable lex_buffer_len : int;
  mutable lex_abs_pos : int; (* Of the buffer in the input. The other `pos` fields are indices in the buffer. *)
  mutable lex_start_pos : int;
  mutable lex_curr_pos : int;
  mutable lex_last_pos : int; (* The end of the longest match so far, and its action. *)
  mutable lex_last_action : int;
  mutable lex_eof_reached : bool;
  mutable lex_mem : int array; (* Where the parts named by `as` start and end, or -1. *)
  mutable lex_start_p : position;
  mutable lex_curr_p : position;
}

(* ---- Buffers ---- *)

open struct
  let chunk_size = 512
  let first_position = { pos_fname = ""; pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }

  let new_lexbuf ~with_positions ~is_whole refill_buff lex_buffer =
    let position = if with_positions then first_position else dummy_pos in
    { refill_buff; lex_buffer; lex_buffer_len = (if is_whole then Bytes.length lex_buffer else 0);
      lex_abs_pos = 0; lex_start_pos = 0; lex_curr_pos = 0; lex_last_pos = 0; lex_last_action = 0;
      lex_eof_reached = is_whole; lex_mem = [||]; lex_start_p = position; lex_curr_p = position }

  (* Drops what precedes the lexeme, and doubles the buffer if `count` more bytes would still not fit. *)
  let make_room lexbuf count =
    let old = lexbuf.lex_buffer and dropped = lexbuf.lex_start_pos in
    let kept = lexbuf.lex_buffer_len - dropped in
    if kept + count > Bytes.length old then lexbuf.lex_buffer <- Bytes.create (2 * Bytes.length old);
    Bytes.blit old dropped lexbuf.lex_buffer 0 kept;
    lexbuf.lex_buffer_len <- kept;
    lexbuf.lex_abs_pos <- lexbuf.lex_abs_pos + dropped;
    lexbuf.lex_start_pos <- 0;
    lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos - dropped;
    lexbuf.lex_last_pos <- lexbuf.lex_last_pos - dropped;
    Array.map_inplace (fun index -> if index < 0 then index else index - dropped) lexbuf.lex_mem

  let refill read chunk lexbuf =
    let count = max 0 (read chunk chunk_size) in
    if count = 0 then lexbuf.lex_eof_reached <- true;
    if lexbuf.lex_buffer_len + count > Bytes.length lexbuf.lex_buffer then make_room lexbuf count;
    Bytes.blit chunk 0 lexbuf.lex_buffer lexbuf.lex_buffer_len count;
    lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len + count
end

let from_function ?(with_positions = true) read =
  new_lexbuf ~with_positions ~is_whole:false (refill read (Bytes.create chunk_size)) (Bytes.create (2 * chunk_size))

let from_channel ?with_positions channel =
  from_function ?with_positions (fun chunk count -> input channel chunk 0 count)

let from_string ?(with_positions = true) text =
  new_lexbuf ~with_positions ~is_whole:true (fun lexbuf -> lexbuf.lex_eof_reached <- true) (Bytes.of_string text)

(* ---- Positions ---- *)

let with_positions lexbuf = lexbuf.lex_curr_p != dummy_pos
let set_filename lexbuf pos_fname = lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_fname }

let set_position lexbuf position =
  lexbuf.lex_curr_p <- { position with pos_fname = lexbuf.lex_curr_p.pos_fname };
  lexbuf.lex_abs_pos <- position.pos_cnum

let new_line lexbuf =
  let here = lexbuf.lex_curr_p in
  if with_positions lexbuf then lexbuf.lex_curr_p <- { here with pos_lnum = here.pos_lnum + 1; pos_bol = here.pos_cnum }

let flush_input lexbuf =
  lexbuf.lex_buffer_len <- 0;
  lexbuf.lex_abs_pos <- 0;
  lexbuf.lex_curr_pos <- 0;
  if with_positions lexbuf then lexbuf.lex_curr_p <- { first_position with pos_fname = lexbuf.lex_curr_p.pos_fname }

(* ---- The lexeme ---- *)

let sub_lexeme lexbuf start stop = Bytes.sub_string lexbuf.lex_buffer start (stop - start)
let sub_lexeme_opt lexbuf start stop = if start < 0 then None else Some (sub_lexeme lexbuf start stop)
let sub_lexeme_char lexbuf index = Bytes.get lexbuf.lex_buffer index
let sub_lexeme_char_opt lexbuf index = if index < 0 then None else Some (sub_lexeme_char lexbuf index)
let lexeme lexbuf = sub_lexeme lexbuf lexbuf.lex_start_pos lexbuf.lex_curr_pos
let lexeme_char lexbuf i = sub_lexeme_char lexbuf (lexbuf.lex_start_pos + i)
let lexeme_start_p lexbuf = lexbuf.lex_start_p
let lexeme_end_p lexbuf = lexbuf.lex_curr_p
let lexeme_start lexbuf = lexbuf.lex_start_p.pos_cnum
let lexeme_end lexbuf = lexbuf.lex_curr_p.pos_cnum

(* ---- The engine ---- *)

(* A deterministic automaton, packed as in section 3.9.8 of the Dragon Book. *)
type lex_tables = {
  lex_base : string; (* Where a state's row starts in `lex_trans`. Or -1 - action, if the state ends the match. *)
  lex_backtrk : string; (* The action that a state accepts with, or -1. *)
  lex_default : string; (* The next state, or -1, where `lex_check` gives the row's slot to another state. *)
  lex_trans : string;
  lex_check : string;
  lex_base_code : string; (* The same five again, giving offsets of programs in `lex_code`. *)
  lex_backtrk_code : string;
  lex_default_code : string;
  lex_trans_code : string;
  lex_check_code : string;
  lex_code : string;
}

open struct
  let entry = Miser_table.entry
  let end_of_input = 256

  (* A program is a list of moves in `lex_mem`: two bytes each, the target and the source. 255 as a target ends
     it, and as a source stands for `constant`. *)
  let[@inline never] rec run_moves code at (memory : int array) constant =
    let target = Char.code code.[at] in
    if target <> 255 then begin
      let source = Char.code code.[at + 1] in
      memory.(target) <- (if source = 255 then constant else memory.(source));
      run_moves code (at + 2) memory constant
    end

  (* Most states have the empty program, which ocamllex puts first. *)
  let[@inline] run tables program lexbuf constant =
    if program > 0 then run_moves tables.lex_code program lexbuf.lex_mem constant

  let[@inline] transition ~trans ~check ~default base state symbol =
    if entry check (base + symbol) = state then entry trans (base + symbol) else entry default state

  let[@inline] program_of_transition tables state symbol =
    transition ~trans:tables.lex_trans_code ~check:tables.lex_check_code ~default:tables.lex_default_code
      (entry tables.lex_base_code state) state symbol

  let accept lexbuf position action =
    lexbuf.lex_curr_pos <- position;
    if action < 0 then raise (Failure "lexing: empty token");
    if with_positions lexbuf then begin
      lexbuf.lex_start_p <- lexbuf.lex_curr_p;
      lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_cnum = lexbuf.lex_abs_pos + position }
    end;
    action

  (* Gives the action of the longest match. When the buffer runs out it gives -1 - state instead, and the
     generated code refills the buffer and comes back with that number. *)
  let[@inline] longest_match ~has_moves tables start lexbuf =
    let rec enter state position =
      let base = entry tables.lex_base state in
      if base < 0 then begin
        if has_moves then run tables (entry tables.lex_base_code state) lexbuf (-1);
        accept lexbuf position (-1 - base)
      end
      else begin
        let action = entry tables.lex_backtrk state in
        if action >= 0 then begin
          if has_moves then run tables (entry tables.lex_backtrk_code state) lexbuf (-1);
          lexbuf.lex_last_pos <- position;
          lexbuf.lex_last_action <- action
        end;
        let has_more = position < lexbuf.lex_buffer_len in
        if has_more || lexbuf.lex_eof_reached then begin
          let symbol = if has_more then Char.code (Bytes.get lexbuf.lex_buffer position) else end_of_input in
          let position = if has_more then position + 1 else position in
          let next =
            transition ~trans:tables.lex_trans ~check:tables.lex_check ~default:tables.lex_default base state symbol
          in
          if next < 0 then accept lexbuf lexbuf.lex_last_pos lexbuf.lex_last_action
          else begin
            if has_moves then run tables (program_of_transition tables state symbol) lexbuf position;
            (* A terminal may have more to give after the end has been matched. *)
            if not has_more then lexbuf.lex_eof_reached <- false;
            enter next position
          end
        end
        else (lexbuf.lex_curr_pos <- position; -1 - state)
      end
    in
    if start >= 0 then begin
      lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
      lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
      lexbuf.lex_last_action <- -1
    end;
    enter (if start >= 0 then start else -1 - start) lexbuf.lex_curr_pos
end

let engine tables state lexbuf = longest_match ~has_moves:false tables state lexbuf
let new_engine tables state lexbuf = longest_match ~has_moves:true tables state lexbuf
