(* The shadow values of `--check-borrows`. passes/borrow/oracle.cpp turns each step of a function into calls of
   these.

   A shadow says what is lent, borrowed or moved in a real value. A borrow points straight at its loan, and the
   loan owns the shadow that the borrow carries. So ending a loan searches for nothing, and a borrow that no
   variable holds needs no place of its own. Each borrow is in a cell, which a lent place shares with what its
   loan carries. So a store through a borrow reaches the lender at once, as the real one does. *)

module Parts = Map.Make (Int)

type fault = Conflict | Moved | Escapes
type cause = { fault : fault; note : string; taken_at : string }

(* A step's messages, already rendered: its error for each [fault], the note that it ended a loan, and the note
   that it made a move or took a borrow. *)
type site = string array

type shadow = {
  mutable moved : cause option;
  mutable lent : loan option;
  mutable cell : loan option ref option;
  mutable parts : shadow Parts.t;  (* A missing one has nothing lent, borrowed or moved. *)
}

and loan = {
  is_mutable : bool;
  carried : shadow;  (* That of a shared one has only cells. *)
  frame : int;  (* Of the variable that it comes from in the end. *)
  mutable lender : shadow;
  mutable taken : string;
  mutable holders : int;
  mutable narrowed : loan list;  (* Shared loans of its parts, which end with it. *)
  mutable ended : cause option;
}

type kind = Scoped | Free | Temporary | Input
type frame = { id : int; variables : shadow array; kinds : kind array; scope_notes : string array }

let plain () = { moved = None; lent = None; cell = None; parts = Parts.empty }

let is_plain = function
  | { moved = None; lent = None; cell = None; parts } -> Parts.is_empty parts
  | _ -> false

let borrow_in shadow = match shadow.cell with Some cell -> !cell | None -> None
let put shadow borrow = match shadow.cell with Some cell -> cell := borrow | None -> shadow.cell <- Some (ref borrow)

let rec cells_of shadow =
  let of_part _ part = let cells = cells_of part in if is_plain cells then None else Some cells in
  { moved = None; lent = None; cell = shadow.cell; parts = Parts.filter_map of_part shadow.parts }

let part shadow key =
  match Parts.find_opt key shadow.parts with
  | Some part -> part
  | None ->
      let part = plain () in
      shadow.parts <- Parts.add key part shadow.parts;
      part

let trap (site : site) cause =
  flush_all ();
  prerr_string site.(match cause.fault with Conflict -> 0 | Moved -> 1 | Escapes -> 2);
  prerr_string cause.note;
  prerr_string cause.taken_at;
  exit 5

(* ---- Ending loans ---- *)

let rec loans_in shadow found =
  let found = match shadow.lent with Some loan -> loan :: found | None -> found in
  Parts.fold (fun _ part found -> loans_in part found) shadow.parts found

(* A chain of reborrows can be as long as a list, so this keeps a worklist. *)
let rec end_all cause = function
  | [] -> ()
  | loan :: rest ->
      loan.ended <- cause;
      end_all cause (loans_in loan.carried (List.rev_append loan.narrowed rest))

let end_here shadow ~writes fault note =
  match shadow.lent with
  | Some loan when writes || loan.is_mutable ->
      shadow.lent <- None;
      end_all (Some { fault; note; taken_at = loan.taken }) [ loan ]
  | _ -> ()

let rec end_inside shadow ~writes fault note =
  end_here shadow ~writes fault note;
  if not (Parts.is_empty shadow.parts) then begin
    Parts.iter (fun _ part -> end_inside part ~writes fault note) shadow.parts;
    shadow.parts <- Parts.filter (fun _ part -> not (is_plain part)) shadow.parts
  end

(* When its last borrow goes, a loan with nothing lent from it goes too, and `MB l (ML l')` is spliced out. *)
let release loan =
  loan.holders <- loan.holders - 1;
  if loan.holders = 0 && loan.ended == None then
    match loan.carried.lent with
    | Some inner when inner.is_mutable ->
        loan.lender.lent <- Some inner;
        inner.lender <- loan.lender;
        inner.taken <- loan.taken
    | _ -> if loans_in loan.carried [] == [] then loan.lender.lent <- None

let rec clear shadow =
  (match borrow_in shadow with Some loan -> release loan; put shadow None | None -> ());
  shadow.moved <- None;
  shadow.parts <- Parts.filter (fun _ part -> clear part; not (is_plain part)) shadow.parts

let hold place loan =
  loan.holders <- loan.holders + 1;
  clear place;
  put place (Some loan)

let new_loan is_mutable lender frame taken =
  let loan = { is_mutable; carried = cells_of lender; frame; lender; taken; holders = 0; narrowed = []; ended = None } in
  lender.lent <- Some loan;
  loan

let invent is_mutable place = hold place (new_loan is_mutable (plain ()) 0 "")

(* ---- Frames ---- *)

let variable frame index = frame.variables.(index)

let end_scope frame index =
  let shadow = variable frame index in
  end_inside shadow ~writes:true Escapes frame.scope_notes.(index);
  clear shadow

let end_scopes frame first limit =
  for index = first to limit - 1 do
    if frame.kinds.(index) = Scoped then end_scope frame index
  done

let lenders : frame list ref = ref []  (* The frames that have lent a variable, innermost first. *)

(* A variable that a frame has lent, for one call, to a function that captures it. *)
type capture = { by : int; declared_at : int; address : Obj.t; loan : loan }

let captures : capture list ref = ref []  (* Innermost first. *)

(* A frame that is running has no call in progress. *)
let rec take_back frame =
  match !captures with
  | top :: rest when top.by >= frame.id -> captures := rest; release top.loan; take_back frame
  | _ -> ()

let rec leave frame =
  unwind frame;
  (match !lenders with top :: rest when top == frame -> lenders := rest | _ -> ());
  Array.iteri (fun index kind -> if kind = Scoped || kind = Free then end_scope frame index) frame.kinds

(* Those inside a frame that is running have been left, perhaps by an exception. *)
and unwind frame =
  match !lenders with top :: _ when top.id > frame.id -> leave top; unwind frame | _ -> take_back frame

(* ---- Places ---- *)

type purpose = Find | Read | Write

type walk = {
  site : site;
  purpose : purpose;
  from : frame;
  mutable here : shadow;
  mutable origin : int;  (* The frame that [here] comes from. *)
  mutable through : loan option;  (* The shared borrow that it has gone through. *)
}

let start purpose frame index site =
  unwind frame;
  { site; purpose; from = frame; here = variable frame index; origin = frame.id; through = None }

let to_find frame index site = start Find frame index site
let to_read frame index site = start Read frame index site
let to_write frame index site = start Write frame index site

let require_usable site = function
  | { moved = Some cause; _ } | { cell = Some { contents = Some { ended = Some cause; _ } }; _ } -> trap site cause
  | _ -> ()

let rec require_all_usable site shadow =
  require_usable site shadow;
  Parts.iter (fun _ part -> require_all_usable site part) shadow.parts

let pass walk =
  if walk.purpose <> Find then end_here walk.here ~writes:(walk.purpose = Write) Conflict walk.site.(3);
  require_usable walk.site walk.here

let to_part walk key =
  pass walk;
  walk.here <- part walk.here key

(* Only under an invented borrow can one be missing. *)
let rec to_target walk =
  pass walk;
  match borrow_in walk.here with
  | None -> invent true walk.here; to_target walk
  | Some { is_mutable = false; taken; _ } when walk.purpose = Write ->
      trap walk.site { fault = Conflict; note = ""; taken_at = taken }
  | Some loan ->
      walk.origin <- loan.frame;
      walk.here <- (if loan.is_mutable then loan.carried else cells_of loan.carried);
      walk.through <- (if loan.is_mutable then None else Some loan)

(* ---- Steps ---- *)

let read walk =
  end_inside walk.here ~writes:(walk.purpose = Write) Conflict walk.site.(3);
  require_all_usable walk.site walk.here

let move walk =
  read walk;
  walk.here.moved <- Some { fault = Moved; note = walk.site.(4); taken_at = "" }

let overwrite walk =
  end_inside walk.here ~writes:true Conflict walk.site.(3);
  clear walk.here;
  walk.here

(* A shared borrow through another is of the same loan, unless it has other borrows to carry. *)
let lend walk temporary =
  read walk;
  (match !lenders with
  | top :: _ when top == walk.from -> ()
  | others -> if walk.origin = walk.from.id then lenders := walk.from :: others);
  let new_loan lender = new_loan (walk.purpose = Write) lender walk.origin walk.site.(4) in
  hold temporary
    (match (walk.through, walk.here.lent) with
    | None, Some shared -> shared
    | None, None -> new_loan walk.here
    | Some shared, _ when is_plain shared.carried -> shared
    | Some shared, _ ->
        let loan = new_loan walk.here in
        shared.holders <- shared.holders + 1;
        shared.narrowed <- loan :: shared.narrowed;
        loan)

let transfer temporary place =
  put place (borrow_in temporary);
  put temporary None

(* ---- Calls ---- *)

let frame_count = ref 0
let in_transit : loan option list ref = ref []  (* Arguments or results. *)

let enter kinds scope_notes =
  incr frame_count;
  { id = !frame_count; variables = Array.map (fun _ -> plain ()) kinds; kinds; scope_notes }

let send temporary site =
  require_usable site temporary;
  in_transit := borrow_in temporary :: !in_transit;
  put temporary None

let receive temporary =
  match !in_transit with
  | [] -> assert false
  | borrow :: rest ->
      in_transit := rest;
      clear temporary;
      put temporary borrow

(* Takes the borrow that was sent last. In a tail call it outlasts the frame, and only the callee has it. *)
let lend_capture frame is_tail_call declared_at address =
  match !in_transit with
  | Some loan :: rest ->
      in_transit := rest;
      captures := { by = (if is_tail_call then 0 else frame.id); declared_at; address = Obj.repr address; loan } :: !captures
  | _ -> assert false

let rec without one = function [] -> [] | top :: rest -> if top == one then rest else top :: without one rest

(* Every call of the function gets the same borrow, so each sees what the others have done. *)
let find_capture declared_at address is_mutable temporary error =
  let is_it each = each.declared_at = declared_at && each.address == Obj.repr address && each.loan.is_mutable = is_mutable in
  match List.find_opt is_it !captures with
  | None -> trap [| error |] { fault = Conflict; note = ""; taken_at = "" }
  | Some ({ by; loan; _ } as found) ->
      hold temporary loan;
      if by = 0 then (captures := without found !captures; release loan)

(* Whether leaving the frame would end one of the arguments that have just been sent. *)
let is_lent frame count =
  let rec search count = function
    | Some loan :: rest when count > 0 -> loan.frame = frame.id || search (count - 1) rest
    | _ -> false
  in
  search count !in_transit
