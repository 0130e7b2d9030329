(* Both loops are written to finish, so they are part of the error path. *)
(* summary: check nor=safe exn=top div=top *)
let[@zero_alloc] check (values : int array) =
  if Array.length values > 3 then begin
    let text = Buffer.create 16 in
    for i = 0 to 3 do
      Buffer.add_string text (string_of_int values.(i))
    done;
    while Buffer.length text < 20 do
      Buffer.add_char text '.'
    done;
    failwith (Buffer.contents text)
  end
