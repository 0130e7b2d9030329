(* The line breaker behind Format: Oppen, "Prettyprinting" (TOPLAS 1980).

   Tokens wait in a queue until their size is known. A box's size is that of its contents, and a break's reaches
   to the next break of its box. Once more than the rest of the line is waiting, the first token cannot fit
   whatever follows, so it leaves with an infinite size. Time is linear, and the queue holds about a line.

   Where the manual leaves a choice, this makes the one that ocamlopt's programs show. *)

type box_kind =
  | Horizontal (* h: no break is a new line. Any box but a vertical one is this if it fits. *)
  | Vertical (* v and hv: every break is. *)
  | Packing (* hov: a break is if what follows does not fit. *)
  | Structural (* b: likewise, and also if that would move to the left. *)

type break = string * int * string (* Text before, spaces or indentation, text after. *)

type 'tag token =
  | Text of string
  | Slice of string * int * int
  | Break of { fits : break; breaks : break }
  | Begin of { kind : box_kind; may_fit : bool; indent : int }
  | End
  | Newline
  | If_newline
  | Begin_table
  | End_table
  | Set_tab
  | Tab_break of { spaces : int; indent : int }
  | Open_mark of 'tag
  | Close_mark

(* `length` is the token's own width. While `size` is unknown it is negative: minus the total before the token. *)
type 'tag item = { token : 'tag token; length : int; mutable size : int }
type 'tag unsized = { item : 'tag item; total_after : int }
type box = { kind : box_kind; width : int (* From its indentation to the margin. *) }

type output = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type 'tag t = {
  mutable output : output;
  mutable open_mark : 'tag -> string;
  mutable close_mark : 'tag -> string;
  mutable margin : int;
  mutable max_indent : int;
  mutable max_boxes : int;
  mutable ellipsis : string;
  (* The scanner, which tokens enter. *)
  queue : 'tag item Queue.t;
  mutable unsized : 'tag unsized list;
  mutable entered : int; (* The total lengths of the tokens that have entered and left the queue. *)
  mutable left : int;
  mutable depth : int;
  (* The printer, which takes them from the queue. *)
  mutable boxes : box list;
  mutable tables : int list ref list; (* Each has its tab stops, in order. *)
  mutable marks : 'tag list;
  mutable space : int; (* Up to the margin. *)
  mutable line_indent : int;
  mutable is_line_empty : bool;
}

let infinity = 1_000_000_010
let drop_top = function [] -> [] | _ :: rest -> rest

(* ---- The printer ---- *)

let column printer = printer.margin - printer.space
let write printer text = printer.output.out_string text 0 (String.length text)

let print_slice printer size text start count =
  printer.space <- printer.space - size;
  printer.output.out_string text start count;
  printer.is_line_empty <- false

let print_text printer size text = print_slice printer size text 0 (String.length text)
let print_unless_empty printer text = if text <> "" then print_text printer (String.length text) text

let stay_on_line printer (before, spaces, after) =
  print_unless_empty printer before;
  printer.space <- printer.space - spaces;
  printer.output.out_spaces spaces;
  print_unless_empty printer after

let start_line printer ~width (before, indent, after) =
  print_unless_empty printer before;
  printer.output.out_newline ();
  printer.is_line_empty <- true;
  printer.line_indent <- min printer.max_indent (printer.margin - width + indent);
  printer.space <- printer.margin - printer.line_indent;
  printer.output.out_indent printer.line_indent;
  print_unless_empty printer after

let print_newline printer =
  match printer.boxes with
  | [] -> printer.output.out_newline ()
  | { width; _ } :: _ -> start_line printer ~width ("", 0, "")

let is_new_line printer { kind; width } size (before, indent, _) =
  let overflows = size + String.length before > printer.space in
  match kind with
  | Horizontal -> false
  | Vertical -> true
  | Packing -> overflows
  | Structural -> (not printer.is_line_empty) && (overflows || printer.line_indent > printer.margin - width + indent)

(* A box may not open to the right of `max_indent`, unless a new line would not help. *)
let print_begin printer ~kind ~may_fit ~indent size =
  if column printer > printer.max_indent then begin
    match printer.boxes with
    | outer :: _ when outer.kind = Horizontal || outer.width <= printer.space -> ()
    | _ -> print_newline printer
  end;
  let kind = if may_fit && size <= printer.space then Horizontal else kind in
  printer.boxes <- { kind; width = printer.space - indent } :: printer.boxes

let print_tab_break printer stops ~spaces ~indent =
  let here = column printer in
  match (List.find_opt (fun stop -> stop >= here) stops, stops) with
  | Some stop, _ -> stay_on_line printer ("", stop - here + spaces, "")
  | None, [] -> stay_on_line printer ("", spaces, "")
  | None, first :: _ -> start_line printer ~width:printer.margin ("", first + indent, "")

let skip_next printer =
  match Queue.take_opt printer.queue with
  | None -> ()
  | Some { length; size; _ } -> printer.left <- printer.left - length; printer.space <- printer.space + size

let print printer size = function
  | Text text -> print_text printer size text
  | Slice (text, start, count) -> print_slice printer size text start count
  | Break { fits; breaks } -> (
      match printer.boxes with
      | [] -> ()
      | box :: _ when is_new_line printer box size breaks -> start_line printer ~width:box.width breaks
      | _ -> stay_on_line printer fits)
  | Begin { kind; may_fit; indent } -> print_begin printer ~kind ~may_fit ~indent size
  | End -> printer.boxes <- drop_top printer.boxes
  | Newline -> print_newline printer
  | If_newline -> if column printer <> printer.line_indent then skip_next printer
  | Begin_table -> printer.tables <- ref [] :: printer.tables
  | End_table -> printer.tables <- drop_top printer.tables
  | Set_tab -> (
      match printer.tables with [] -> () | stops :: _ -> stops := List.merge Int.compare !stops [ column printer ])
  | Tab_break { spaces; indent } -> (
      match printer.tables with [] -> () | stops :: _ -> print_tab_break printer !stops ~spaces ~indent)
  | Open_mark tag -> write printer (printer.open_mark tag); printer.marks <- tag :: printer.marks
  | Close_mark -> (
      match printer.marks with [] -> () | tag :: rest -> printer.marks <- rest; write printer (printer.close_mark tag))

let rec print_ready printer =
  if not (Queue.is_empty printer.queue) then
    let { token; length; size } = Queue.peek printer.queue in
    if size >= 0 || printer.entered - printer.left >= printer.space then begin
      Queue.drop printer.queue;
      print printer (if size >= 0 then size else infinity) token;
      printer.left <- printer.left + length;
      print_ready printer
    end

(* ---- The scanner ---- *)

let enqueue printer item =
  printer.entered <- printer.entered + item.length;
  Queue.add item printer.queue

let enqueue_sized printer length token = enqueue printer { token; length; size = length }

(* Gives the latest unsized token its size, if it is of the sort that ends here. If it has been printed
   meanwhile, then so have all before it. *)
let measure printer ~is_break =
  match printer.unsized with
  | [] -> ()
  | { total_after; _ } :: _ when total_after < printer.left -> printer.unsized <- []
  | { item; _ } :: rest ->
      if is_break <> (match item.token with Begin _ -> true | _ -> false) then begin
        item.size <- item.size + printer.entered;
        printer.unsized <- rest
      end

let enqueue_unsized printer ~is_break length token =
  let item = { token; length; size = -printer.entered } in
  enqueue printer item;
  if is_break then measure printer ~is_break;
  printer.unsized <- { item; total_after = printer.entered } :: printer.unsized

let is_shown printer = printer.depth < printer.max_boxes
let send printer length token = enqueue_sized printer length token; print_ready printer
let add printer length token = if is_shown printer then send printer length token
let add_break printer length token = if is_shown printer then enqueue_unsized printer ~is_break:true length token

let open_box printer kind ~may_fit indent =
  printer.depth <- printer.depth + 1;
  if is_shown printer then enqueue_unsized printer ~is_break:false 0 (Begin { kind; may_fit; indent })
  else if printer.depth = printer.max_boxes then send printer (String.length printer.ellipsis) (Text printer.ellipsis)

let close_box printer =
  if printer.depth > 1 then begin
    if is_shown printer then begin
      enqueue_sized printer 0 End;
      measure printer ~is_break:true;
      measure printer ~is_break:false
    end;
    printer.depth <- printer.depth - 1
  end

let open_table printer =
  printer.depth <- printer.depth + 1;
  add printer 0 Begin_table

let close_table printer =
  if printer.depth > 1 && is_shown printer then (send printer 0 End_table; printer.depth <- printer.depth - 1)

(* ---- Starting and finishing ---- *)

(* Forgets what is waiting. A document lies in one outermost box, which is never closed. *)
let reset printer =
  Queue.clear printer.queue;
  printer.unsized <- [];
  printer.entered <- 1;
  printer.left <- 1;
  printer.depth <- 0;
  printer.boxes <- [];
  printer.tables <- [];
  printer.marks <- [];
  printer.space <- printer.margin;
  printer.line_indent <- 0;
  open_box printer Packing ~may_fit:true 0

let create output ~open_mark ~close_mark =
  let printer =
    { output; open_mark; close_mark; margin = 78; max_indent = 68; max_boxes = max_int; ellipsis = ".";
      queue = Queue.create (); unsized = []; entered = 0; left = 0; depth = 0;
      boxes = []; tables = []; marks = []; space = 0; line_indent = 0; is_line_empty = true }
  in
  reset printer;
  printer

let print_all printer =
  for _ = printer.depth downto 2 do close_box printer done;
  printer.entered <- infinity;
  print_ready printer
