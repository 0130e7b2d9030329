(* The shadow values of `--check-borrows`. passes/borrow/oracle.cpp turns each step of a function into calls of
   these.

   A shadow says what is lent, borrowed or moved in a real value. A borrow points straight at its loan, and the
   loan owns the shadow that the borrow carries. So ending a loan searches for nothing, and a borrow that no
   variable holds needs no place of its own. *)

module Parts = Map.Make (Int)

type fault = Conflict | Moved | Escapes
type cause = { fault : fault; note : string; taken_at : string }

(* A step's messages, already rendered: its error for each [fault], the note that it ended a loan, and the note
   that it made a move or took a borrow. *)
type site = string array

type shadow = {
  mutable moved : cause option;
  mutable lent : loan option;
  mutable borrow : loan option;
  mutable parts : shadow Parts.t;  (* A missing one has nothing lent, borrowed or moved. *)
}

and loan = {
  is_mutable : bool;
  carried : shadow;  (* Of a mutable one. *)
  frame : int;  (* Of the variable that it comes from in the end. *)
  mutable lender : shadow;
  mutable taken : string;
  mutable holders : int;
  mutable ended : cause option;
}

type kind = Scoped | Free | Temporary | Input
type frame = { id : int; variables : shadow array; kinds : kind array; scope_notes : string array }

let plain () = { moved = None; lent = None; borrow = None; parts = Parts.empty }

let is_plain = function
  | { moved = None; lent = None; borrow = None; parts } -> Parts.is_empty parts
  | _ -> false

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
      end_all cause (loans_in loan.carried rest)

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
  (match shadow.borrow with Some loan -> release loan | None -> ());
  Parts.iter (fun _ part -> clear part) shadow.parts;
  shadow.moved <- None;
  shadow.borrow <- None;
  shadow.parts <- Parts.empty

(* ---- Places ---- *)

type purpose = Find | Read | Write

type walk = {
  site : site;
  purpose : purpose;
  mutable here : shadow;
  mutable origin : int;  (* The frame that [here] comes from. *)
  mutable through : loan option;  (* The shared borrow that it has gone through. *)
}

let variable frame index = frame.variables.(index)
let start purpose frame index site = { site; purpose; here = variable frame index; origin = frame.id; through = None }
let to_find frame index site = start Find frame index site
let to_read frame index site = start Read frame index site
let to_write frame index site = start Write frame index site

let require_usable site = function
  | { moved = Some cause; _ } | { borrow = Some { ended = Some cause; _ }; _ } -> trap site cause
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

let to_target walk =
  pass walk;
  match walk.here.borrow with
  | None -> assert false
  | Some loan ->
      walk.origin <- loan.frame;
      if loan.is_mutable then walk.here <- loan.carried
      else begin
        walk.here <- plain ();
        walk.through <- Some loan
      end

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

let hold temporary loan =
  loan.holders <- loan.holders + 1;
  clear temporary;
  temporary.borrow <- Some loan

let new_loan is_mutable lender frame taken =
  let loan = { is_mutable; carried = plain (); frame; lender; taken; holders = 0; ended = None } in
  lender.lent <- Some loan;
  loan

let lend walk temporary =
  read walk;
  match (walk.through, walk.here.lent) with
  | Some shared, _ | None, Some shared -> hold temporary shared
  | None, None -> hold temporary (new_loan (walk.purpose = Write) walk.here walk.origin walk.site.(4))

let invent is_mutable temporary = hold temporary (new_loan is_mutable (plain ()) 0 "")

let transfer temporary place =
  place.borrow <- temporary.borrow;
  temporary.borrow <- None

let end_scope frame index =
  let shadow = variable frame index in
  end_inside shadow ~writes:true Escapes frame.scope_notes.(index);
  clear shadow

let end_scopes frame first limit =
  for index = first to limit - 1 do
    if frame.kinds.(index) = Scoped then end_scope frame index
  done

(* ---- Calls ---- *)

let frame_count = ref 0
let in_transit : loan option list ref = ref []  (* Arguments or results. *)

let enter kinds scope_notes =
  incr frame_count;
  { id = !frame_count; variables = Array.map (fun _ -> plain ()) kinds; kinds; scope_notes }

let leave frame =
  Array.iteri (fun index kind -> if kind = Scoped || kind = Free then end_scope frame index) frame.kinds

let send temporary site =
  require_usable site temporary;
  in_transit := temporary.borrow :: !in_transit;
  temporary.borrow <- None

let receive temporary =
  match !in_transit with
  | [] -> assert false
  | borrow :: rest ->
      in_transit := rest;
      clear temporary;
      temporary.borrow <- borrow

(* Whether leaving the frame would end one of the arguments that have just been sent. *)
let is_lent frame count =
  let rec search count = function
    | Some loan :: rest when count > 0 -> loan.frame = frame.id || search (count - 1) rest
    | _ -> false
  in
  search count !in_transit
