(* The exception that each misuse of the library raises, and its text. *)
exception Payload of int * string * float * char * bool * int option * int list * (int * int)

let attempt f = print_endline (match f () with _ -> "no exception" | exception e -> Printexc.to_string e)

let () =
  attempt (fun () -> List.nth [ 1 ] 1);
  attempt (fun () -> List.nth_opt [ 1 ] (-1));
  attempt (fun () -> List.init (-1) Fun.id);
  attempt (fun () -> List.take (-1) [ 1 ]);
  attempt (fun () -> List.drop (-1) [ 1 ]);
  attempt (fun () -> List.map2 ( + ) [ 1 ] []);
  attempt (fun () -> List.combine [ 1 ] []);
  attempt (fun () -> Array.make (-1) 0);
  attempt (fun () -> Array.create_float (-1));
  attempt (fun () -> Array.init (-1) Fun.id);
  attempt (fun () -> Array.make_matrix 1 (-1) 0);
  attempt (fun () -> Array.make_matrix 0 (-1) 0);
  attempt (fun () -> Array.make_matrix (-1) 1 0);
  attempt (fun () -> Array.init_matrix (-1) 1 ( + ));
  attempt (fun () -> Array.sub [| 1 |] 1 max_int);
  attempt (fun () -> Array.blit [| 1 |] 0 [||] 0 1);
  attempt (fun () -> Array.iter2 (fun _ _ -> ()) [| 1 |] [||]);
  attempt (fun () -> Array.map2 ( + ) [| 1 |] [||]);
  attempt (fun () -> Array.make Sys.max_array_length 0);
  attempt (fun () -> String.make (-1) 'a');
  attempt (fun () -> String.init (-1) Char.chr);
  attempt (fun () -> String.index_from "a" 2 'a');
  attempt (fun () -> String.index_from_opt "a" 2 'a');
  attempt (fun () -> String.rindex_from "a" 1 'a');
  attempt (fun () -> String.get_int32_le "abc" 0);
  attempt (fun () -> Bytes.fill (Bytes.create 1) 1 1 'a');
  attempt (fun () -> Bytes.blit_string "a" 0 Bytes.empty 0 1);
  attempt (fun () -> Bytes.sub_string Bytes.empty 0 1);
  attempt (fun () -> Buffer.add_substring (Buffer.create 0) "a" 1 1);
  attempt (fun () -> Buffer.add_subbytes (Buffer.create 0) Bytes.empty 1 1);
  attempt (fun () -> Buffer.nth (Buffer.create 9) 0);
  attempt (fun () -> Buffer.sub (Buffer.create 9) 0 1);
  attempt (fun () -> Buffer.truncate (Buffer.create 9) 1);
  attempt (fun () -> output_substring stdout "a" 1 1);
  attempt (fun () -> really_input_string stdin (-1));
  attempt (fun () -> Queue.peek (Queue.create ()));
  attempt (fun () -> Stack.drop (Stack.create ()));
  attempt (fun () -> Option.get None);
  attempt (fun () -> Result.get_error (Ok 1));
  attempt (fun () -> Seq.take (-1) Seq.empty);
  attempt (fun () -> Random.int (1 lsl 30));
  attempt (fun () -> Int32.div 1l 0l);
  attempt (fun () -> open_in "/no/such/file");
  attempt (fun () -> open_in "a\000b");
  attempt (fun () -> input_line (open_in "/"));
  attempt (fun () -> let rec cycle = lazy (Lazy.force cycle) in Lazy.force cycle);
  attempt (fun () -> Scanf.sscanf "ab" "a%d" Fun.id);
  attempt (fun () -> Scanf.sscanf "ab" "ac" ());
  attempt (fun () -> Scanf.sscanf "ab" "a%!" ());
  attempt (fun () -> Scanf.sscanf "x" "%f" Fun.id);
  attempt (fun () -> Scanf.sscanf "99999999999999999999" "%d" Fun.id);
  attempt (fun () -> Fun.protect ~finally:(fun () -> raise Exit) ignore);
  attempt (fun () -> raise (Payload (-1, "a\n", 2., 'a', true, None, [ 1 ], (1, 2))));
  Printexc.register_printer (function Exit -> Some "custom" | _ -> None);
  attempt (fun () -> raise Exit)
