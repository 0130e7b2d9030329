(* Tail calls stay tail calls: static, split and dynamic ones, and those that return a union. *)
method virtual pong
method ping (n : int) acc = if n = 0 then acc else pong (n - 1) (Generic.add acc 1)
method pong (n : int) acc = if n = 0 then acc else ping (n - 1) (if n = 7 then dyn 0.5 else acc)

let cell = ref (dyn 0)
method step (n : int) = if n = 0 then dyn "done" else (cell := dyn (n - 1); step !cell) (* dispatch: dynamic *)
method step (_ : float) = 1
method step (_ : char) = 2
method step (_ : bool) = 3
method step (_ : string) = 4

let rec bounce n k = if n = 0 then k (dyn n) else bounce (n - 1) (fun x -> k (Generic.add x 1))

let () = Generic.print (ping 40_000_000 0, step 40_000_000, bounce 100_000 (fun x -> x))
