(* [@pure] changes nothing that a program can see: what can be changed is fresh, and `==` keeps its answer. *)
type counter = { mutable count : int; name : string }

let[@pure] same a b = a == b
let[@pure] counter n = { count = n; name = "c" ^ string_of_int n }
let[@pure] buffer n = (Bytes.make n 'a', n)
let[@pure] copy text = Bytes.of_string text
let[@pure] cells n = Some (Array.make n 0)
let[@pure] later n = lazy (n + 1)
let[@pure] caught n = try if n > 0 then raise Not_found else 0 with Not_found -> 1
let[@pure] adder a = let b = a + 1 in fun c -> b + c
let[@pure] over n = adder n n
let[@pure] order () = (compare (Some [ 1.5 ]) (Some [ 2. ]), None < Some "a", [| 2 |] < [| 1; 1 |])
let shared = Some 1

let () =
  for _ = 1 to 2 do
    let c = counter 1 and bytes, _ = buffer 2 and text = copy "xy" in
    Printf.printf "%b %d %s %s %s" (same shared shared) c.count c.name (Bytes.to_string bytes) (Bytes.to_string text);
    c.count <- 7;
    Bytes.set bytes 0 'b';
    Bytes.set text 0 'b';
    (match cells 1 with Some a -> Printf.printf " %d" a.(0); a.(0) <- 3 | None -> ());
    let x, y, z = order () in
    Printf.printf " %d %d %d %d %b %b\n" (Lazy.force (later 1)) (caught 1) (over 2) x y z
  done
