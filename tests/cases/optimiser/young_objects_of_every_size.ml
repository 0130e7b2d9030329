(* Arrays and strings on both sides of each size of cell. Most die young, and some are kept for a few rounds of
   the nursery or for many, and are written to meanwhile. *)
let sum = Array.fold_left (fun total items -> List.fold_left ( + ) total items) 0
let checksum = String.fold_left (fun total letter -> ((total * 31) + Char.code letter) land 0xffffff) 0

let make size i =
  match i mod 5 with
  | 0 -> Array.make size [ i ]
  | 1 -> Array.init size (fun k -> [ i; k ])
  | 2 -> Array.copy (Array.make size [ i; size ])
  | 3 -> Array.append (Array.make (size / 2) [ i ]) (Array.make (size - (size / 2)) [ size ])
  | _ -> Array.sub (Array.init (size + 3) (fun k -> [ i + k ])) 2 size

let churn slots every =
  let arrays = Array.make slots [| [] |] and strings = Array.make slots "" and floats = Array.make slots [||] in
  let total = ref 0 in
  for i = 1 to 6000 do
    let size = 1 + (i * 37 mod 530) in
    let array = make size i and string = String.make (4 * size) (Char.chr (i land 255)) ^ String.make (4 * size) 'x' in
    let numbers = Array.copy (Array.make size (float i)) in
    let kept = arrays.(i mod slots) in
    kept.(i mod Array.length kept) <- [ i; size ];
    Array.blit array 0 kept 0 (min 2 (min size (Array.length kept)));
    if i mod every = 0 then begin
      let slot = i / every mod slots in
      total := !total + sum arrays.(slot) + checksum strings.(slot) + truncate (Array.fold_left ( +. ) 0. floats.(slot));
      arrays.(slot) <- array;
      strings.(slot) <- string;
      floats.(slot) <- numbers
    end
  done;
  Printf.printf "%d\n" !total

let () = List.iter (fun (slots, every) -> churn slots every) [ (1, 301); (2, 97); (40, 7); (500, 1) ]
