(* A `let rec` first runs the definitions that are constants or build no block, and then the others. *)
type 'a wrap = Wrap of 'a [@@unboxed]
type knot = { next : knot }

let note n = Printf.printf "%d " n

let make (outer : int list) =
  let rec knot = (note 1; { next = knot })
  and a = (note 2; Wrap [||])
  and b = (note 3; Some [||])
  and c = (note 4; Some 1)
  and d = (note 5; Failure "x")
  and e = (note 6; lazy 1)
  and f = (note 7; lazy 1.5)
  and g = (note 8; lazy outer)
  and h = (note 9; let cell = (1, knot) in lazy cell) in
  assert (snd (Lazy.force h) == knot.next && a = Wrap [||] && b = Some [||] && c = Some (Lazy.force e));
  assert (d = Failure "x" && Lazy.force f = 1.5 && Lazy.force g == outer)

let () = make [ 1 ]
