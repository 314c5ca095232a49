package io.tabledelta.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tabledelta.column.Cells;
import io.tabledelta.memory.Memory;
import io.tabledelta.value.Digits;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** UTF-8 text that one thread puts together. */
public final class TextBuffer {

  private byte[] bytes = new byte[1 << 8];
  private int size;

  public void add(int character) {
    makeRoom(1);
    bytes[size++] = (byte) character;
  }

  public void add(byte[] text) {
    add(text, text.length);
  }

  void add(byte[] text, int length) {
    makeRoom(length);
    System.arraycopy(text, 0, bytes, size, length);
    size += length;
  }

  public void add(String text) {
    add(text.getBytes(UTF_8));
  }

  public void add(long address, int length) {
    makeRoom((long) length + Memory.BLOCK);
    Memory.copyShort(address, bytes, size, length);
    size += length;
  }

  /** Adds so many rows of fields, with a gap before each field and one after the last. */
  public void addJoined(byte[][] gaps, Cells[] fields, int rows) {
    long total = 0;
    for (int c = 0; c < gaps.length; c++) {
      total += (long) gaps[c].length * rows + (c < fields.length ? fields[c].countBytes() : 0);
    }
    makeRoom(total + Memory.BLOCK);
    for (int row = 0; row < rows; row++) {
      size = join(gaps, fields, row, bytes, size);
    }
  }

  private static int join(byte[][] gaps, Cells[] fields, int row, byte[] into, int at) {
    for (int c = 0; c < fields.length; c++) {
      at = put(gaps[c], into, at);
      int length = Math.max(fields[c].lengths()[row], 0);
      Memory.copyShort(fields[c].address(row), into, at, length);
      at += length;
    }
    return put(gaps[fields.length], into, at);
  }

  private static int put(byte[] gap, byte[] into, int at) {
    if (gap.length == 1) {
      into[at] = gap[0];
    } else {
      System.arraycopy(gap, 0, into, at, gap.length);
    }
    return at + gap.length;
  }

  public void addInteger(long number) {
    makeRoom(Digits.ROOM);
    size = Digits.write(number, bytes, size);
  }

  private void makeRoom(long length) {
    if (size + length > bytes.length) {
      long wanted = Math.max(size + length, Math.min(2L * bytes.length, Integer.MAX_VALUE - 8));
      bytes = Arrays.copyOf(bytes, Math.toIntExact(wanted));
    }
  }

  int size() {
    return size;
  }

  /** Removes the text from a position on, and returns it. */
  String cut(int start) {
    String end = new String(bytes, start, size - start, UTF_8);
    size = start;
    return end;
  }

  /** Removes all the text, and puts it at an address. */
  void moveTo(long address) {
    Memory.copy(bytes, 0, address, size);
    size = 0;
  }

  byte at(int position) {
    return bytes[position];
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
  }
}
