(* A stack machine whose state is a mutable record, running a program that finds long Collatz sequences. *)

type instruction =
  | Push of int
  | Load of int
  | Store of int
  | Add
  | Multiply
  | Divide
  | Remainder
  | Less
  | Jump of int
  | Jump_if_zero of int
  | Halt

type machine = { stack : int array; memory : int array; mutable top : int; mutable counter : int; mutable steps : int }

let push machine value =
  machine.stack.(machine.top) <- value;
  machine.top <- machine.top + 1

let pop machine =
  machine.top <- machine.top - 1;
  machine.stack.(machine.top)

let binary machine operation =
  let right = pop machine in
  let left = pop machine in
  push machine (operation left right)

let run code =
  let machine = { stack = Array.make 16 0; memory = Array.make 8 0; top = 0; counter = 0; steps = 0 } in
  let running = ref true in
  while !running do
    let instruction = code.(machine.counter) in
    machine.counter <- machine.counter + 1;
    machine.steps <- machine.steps + 1;
    match instruction with
    | Push value -> push machine value
    | Load address -> push machine machine.memory.(address)
    | Store address -> machine.memory.(address) <- pop machine
    | Add -> binary machine ( + )
    | Multiply -> binary machine ( * )
    | Divide -> binary machine ( / )
    | Remainder -> binary machine ( mod )
    | Less -> binary machine (fun a b -> if a < b then 1 else 0)
    | Jump offset -> machine.counter <- machine.counter + offset
    | Jump_if_zero offset -> if pop machine = 0 then machine.counter <- machine.counter + offset
    | Halt -> running := false
  done;
  machine

let branch test yes no = test @ (Jump_if_zero (List.length yes + 1) :: yes) @ (Jump (List.length no) :: no)

let loop test body =
  let length = List.length body + 1 in
  test @ (Jump_if_zero length :: body) @ [ Jump (-(List.length test + length + 1)) ]

let start, value, length, longest, winner = (0, 1, 2, 3, 4)
let increment address = [ Load address; Push 1; Add; Store address ]

let collatz limit =
  let step =
    branch [ Load value; Push 2; Remainder ]
      [ Load value; Push 3; Multiply; Push 1; Add; Store value ]
      [ Load value; Push 2; Divide; Store value ]
  in
  loop [ Load start; Push limit; Less ]
    (increment start
    @ [ Load start; Store value; Push 1; Store length ]
    @ loop [ Push 1; Load value; Less ] (step @ increment length)
    @ branch [ Load longest; Load length; Less ] [ Load length; Store longest; Load start; Store winner ] [])
  @ [ Halt ]

let () =
  let machine = run (Array.of_list (collatz 40_000)) in
  Printf.printf "%d has %d terms; %d steps\n" machine.memory.(winner) machine.memory.(longest) machine.steps
