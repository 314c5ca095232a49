package io.tabledelta.connectors.jdbc;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Stands in for SQL Server before the real driver. It runs no SQL: it answers each statement from a
 * script, and records the statements and the values that bulk copy sends.
 */
final class TdsPeer implements AutoCloseable {
  private static final int PACKET_BYTES = 4096;
  private static final int COUNTED = 0x10;

  /** An answer that hangs up instead. */
  static final byte[] HANG_UP = {};

  /** Each statement, followed by any parameters after " -- ". */
  final List<String> statements = new CopyOnWriteArrayList<>();

  /** The rows of each temporary table, as their cells between bars. */
  final Map<String, List<String>> staged = new ConcurrentHashMap<>();

  private final Map<String, String> definitions = new ConcurrentHashMap<>();
  private final List<Map.Entry<String, byte[]>> script = new CopyOnWriteArrayList<>();
  private final ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());

  TdsPeer() throws IOException {
    Thread.startVirtualThread(this::accept);
  }

  String url() {
    return "jdbc:sqlserver://127.0.0.1:%d;encrypt=false;user=me;password=hunter22;connectRetryCount=0;socketTimeout=20000"
        .formatted(server.getLocalPort());
  }

  /** Answers the statements that contain {@code text}. The latest answer wins. */
  void on(String text, byte[] answer) {
    script.addFirst(Map.entry(text, answer));
  }

  /** A result with columns such as "id int, name nvarchar(9)", and its cells in reading order. */
  static byte[] result(String columns, Object... cells) {
    return rows(columns, cells).done(COUNTED, 0).toByteArray();
  }

  /** The start of a result. */
  static TdsBuffer rows(String columns, Object... cells) {
    List<String[]> parts =
        Stream.of(columns.split(", ")).map(column -> column.split(" ", 2)).toList();
    TdsBuffer out = new TdsBuffer().bytes(0x81).number(parts.size(), 2);
    for (String[] column : parts) {
      new TdsValues(column[1]).describe(out.number(0, 4).number(0x09, 2));
      out.text(column[0], 1);
    }
    for (int i = 0; i < cells.length; i++) {
      if (i % parts.size() == 0) {
        out.bytes(0xD1);
      }
      new TdsValues(parts.get(i % parts.size())[1])
          .write(cells[i] == null ? null : cells[i].toString(), out);
    }
    return out;
  }

  /** Ends an answer with an error. */
  static byte[] error(TdsBuffer start, int number, String message) {
    TdsBuffer body =
        new TdsBuffer().number(number, 4).bytes(1, 16).text(message, 2).bytes(0, 0).number(1, 4);
    return start.token(0xAA, body).done(0x02, 0).toByteArray();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = server.accept();
        Thread.startVirtualThread(() -> serve(client));
      }
    } catch (IOException _) {
      // The peer was closed.
    }
  }

  private void serve(Socket client) {
    try (client) {
      client.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(client.getInputStream());
      while (true) {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        ByteBuffer header = ByteBuffer.allocate(8);
        do {
          in.readFully(header.array());
          message.writeBytes(in.readNBytes(header.getShort(2) - 8));
        } while ((header.get(1) & 1) == 0);
        byte[] answer =
            answer(
                header.get(0),
                ByteBuffer.wrap(message.toByteArray()).order(ByteOrder.LITTLE_ENDIAN));
        if (answer.length == 0) {
          return;
        }
        send(answer, client.getOutputStream());
      }
    } catch (IOException _) {
      // The driver has hung up.
    }
  }

  private static void send(byte[] answer, OutputStream out) throws IOException {
    for (int from = 0; from < answer.length; from += PACKET_BYTES - 8) {
      int length = Math.min(PACKET_BYTES - 8, answer.length - from);
      ByteBuffer packet =
          ByteBuffer.allocate(8 + length)
              .put((byte) 4)
              .put((byte) (from + length == answer.length ? 1 : 0));
      out.write(packet.putShort((short) (8 + length)).putInt(0).put(answer, from, length).array());
    }
  }

  private byte[] answer(int type, ByteBuffer message) {
    return switch (type) {
      // Before the login: version 16, and no encryption.
      case 0x12 ->
          new TdsBuffer()
              .bytes(0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xFF, 16, 0, 0, 0, 0, 0, 2)
              .toByteArray();
      case 0x10 ->
          new TdsBuffer()
              .token(0xE3, new TdsBuffer().bytes(7, 5).bytes(TdsValues.COLLATION).bytes(0))
              .token(
                  0xAD,
                  new TdsBuffer()
                      .bytes(1, 0x74, 0, 0, 4)
                      .text("Microsoft SQL Server", 1)
                      .bytes(16, 0, 0, 0))
              .token(
                  0xE3,
                  new TdsBuffer().bytes(4).text("" + PACKET_BYTES, 1).text("" + PACKET_BYTES, 1))
              .done(0, 0)
              .toByteArray();
      case 1 -> answer(UTF_16LE.decode(message.position(message.getInt(0))).toString());
      case 3 -> answer(call(message.position(message.getInt(0))));
      case 7 -> new TdsBuffer().done(COUNTED, receiveRows(message)).toByteArray();
      // An attention, to be acknowledged.
      default -> new TdsBuffer().done(0x20, 0).toByteArray();
    };
  }

  /** The statement and the parameters of a call of sp_executesql. */
  private static String call(ByteBuffer message) {
    TdsValues.take(message, 6);
    List<String> parameters = new ArrayList<>();
    while (message.hasRemaining()) {
      TdsValues.take(message, 2 * message.get() + 1);
      parameters.add(TdsValues.reader(message).get());
    }
    return parameters.getFirst()
        + " -- "
        + String.join(", ", parameters.subList(2, parameters.size()));
  }

  private byte[] answer(String sql) {
    statements.add(sql);
    for (Map.Entry<String, byte[]> line : script) {
      if (sql.contains(line.getKey())) {
        return line.getValue();
      }
    }
    Matcher temporary = Pattern.compile("#\\w+").matcher(sql);
    String table = temporary.find() ? temporary.group() : "";
    if (sql.startsWith("create table #")) {
      definitions.put(table, sql.substring(sql.indexOf('(') + 1, sql.length() - 1));
    } else if (sql.contains("FMTONLY")) {
      return result(definitions.get(table));
    } else if (sql.contains("collation_name") && !table.isEmpty()) {
      // The driver looks for a temporary table's collations outside tempdb, and so finds none.
      return result("collation_name nvarchar(128), is_computed bit");
    } else if (sql.startsWith("select count_big(*) from #")) {
      return result("n bigint", staged.get(table).size());
    }
    return new TdsBuffer().done(0, 0).toByteArray();
  }

  private int receiveRows(ByteBuffer message) {
    List<Supplier<String>> columns = new ArrayList<>();
    for (int count = message.position(1).getShort(); columns.size() < count; ) {
      TdsValues.take(message, 6);
      columns.add(TdsValues.reader(message));
      TdsValues.take(message, 2 * message.get());
    }
    List<String> rows = new ArrayList<>();
    while (message.get() == (byte) 0xD1) {
      rows.add(columns.stream().map(Supplier::get).collect(joining("|")));
    }
    staged.put(statements.getLast().replaceAll("(?s).*(#\\w+).*", "$1"), rows);
    return rows.size();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
