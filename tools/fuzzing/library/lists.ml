(* fuzz: List ListLabels Option Result Either *)
(* covers: StdLabels *)

(* Two lists of one length are rare by chance. *)
let list element =
  let draw () = several (if one_in 3 then 5 else size ()) element.draw in
  drawn_by draw (list element)

let () =
  let by_key a b = item.show a; item.show b; compare a.key b.key in
  call "StdLabels" (fun f l -> StdLabels.List.map l ~f) ((item @-> item) @-> list item @-> list item);
  call "sort by key" (List.sort by_key) (list item @-> list item);
  call "sort_uniq by key" (List.sort_uniq by_key) (list item @-> list item)
