(* Union-find, with path compression, on linked records. *)
type node = { mutable parent : node option; mutable size : int }

let rec find node =
  match node.parent with
  | None -> node
  | Some parent -> let root = find parent in if root != parent then node.parent <- Some root; root

let union a b =
  let a = find a and b = find b in
  if a != b then begin
    let small, large = if a.size < b.size then (a, b) else (b, a) in
    small.parent <- Some large;
    large.size <- large.size + small.size
  end

let () =
  let nodes = Array.init 3000 (fun _ -> { parent = None; size = 1 }) in
  Array.iteri (fun i node -> union node nodes.(i * i mod 3000)) nodes;
  print_int (Array.fold_left (fun roots node -> if find node == node then roots + 1 else roots) 0 nodes);
  print_newline ()
