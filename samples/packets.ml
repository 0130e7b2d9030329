(* Reads IPv4 packets in place, checks them, and counts UDP traffic by port. The reader is proved never to
   allocate, even for a damaged packet: its verdicts are constants, and its results go into counters. Try

     miser audit samples/packets.ml *)

type verdict = Accepted | Truncated | Not_ipv4 | Bad_checksum | Not_udp

let byte packet at = Char.code (Bytes.get packet at)
let word packet at = (byte packet at lsl 8) lor byte packet (at + 1)

(* The Internet checksum: the complement of the ones'-complement sum of 16-bit words. *)
let[@zero_alloc strict] checksum packet length =
  let sum = ref 0 in
  for i = 0 to (length / 2) - 1 do
    sum := !sum + word packet (2 * i)
  done;
  while !sum > 0xFFFF do
    sum := (!sum land 0xFFFF) + (!sum lsr 16)
  done;
  lnot !sum land 0xFFFF

let udp = 17

let[@zero_alloc strict] receive ~bytes_by_port packet =
  let length = Bytes.length packet in
  if length < 20 then Truncated
  else
    let version = byte packet 0 lsr 4 and header = 4 * (byte packet 0 land 15) in
    if version <> 4 || header < 20 then Not_ipv4
    else if length < max (header + 8) (word packet 2) then Truncated
    else if checksum packet header <> 0 then Bad_checksum
    else if byte packet 9 <> udp then Not_udp
    else begin
      let port = word packet (header + 2) in
      bytes_by_port.(port) <- bytes_by_port.(port) + length - header - 8;
      Accepted
    end

(* The sender makes no promise. *)
let[@inline never] make ~protocol ~port ~payload =
  let packet = Bytes.make (28 + payload) '\000' in
  let put at value =
    Bytes.set packet at (Char.chr (value lsr 8));
    Bytes.set packet (at + 1) (Char.chr (value land 255))
  in
  List.iteri (fun i value -> put (2 * i) value)
    [ 0x4500; 28 + payload; 0; 0; (64 lsl 8) lor protocol; 0; 0xC000; 0x0201; 0xC000; 0x0202; 4000; port; 8 + payload ];
  put 10 (checksum packet 20);
  packet

let damage packet =
  match Random.int 50 with
  | 0 -> Bytes.sub packet 0 (Random.int (Bytes.length packet))
  | 1 -> Bytes.set packet (Random.int 20) '\xAA'; packet
  | _ -> packet

let () =
  let ports = [| 53; 123; 443 |] and bytes_by_port = Array.make 65536 0 in
  let traffic _ =
    let protocol = if Random.int 10 = 0 then 6 else udp in
    let port = ports.(Random.int 3) in
    receive ~bytes_by_port (damage (make ~protocol ~port ~payload:(Random.int port)))
  in
  Random.init 4;
  let verdicts = List.init 20_000 traffic in
  [ (Accepted, "accepted"); (Truncated, "truncated"); (Not_ipv4, "not IPv4"); (Bad_checksum, "bad checksum");
    (Not_udp, "not UDP") ]
  |> List.iter (fun (verdict, name) ->
         Printf.printf "%-12s %6d\n" name (List.length (List.filter (( = ) verdict) verdicts)));
  Array.iter (fun port -> Printf.printf "port %-4d %9d bytes\n" port bytes_by_port.(port)) ports
