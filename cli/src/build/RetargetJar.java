import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A build step that rewrites a jar's classes as Java 8 class files, with the same code. The AOT
 * cache cannot hold the Java 5 ones that picocli ships, which every start would load and verify.
 */
final class RetargetJar {
  private static final ClassFileVersion JAVA_8 = ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0);

  /** Copying each instruction makes the JDK compute the stack maps that Java 5 did without. */
  private static final ClassTransform RETARGET =
      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)
          .andThen((type, part) -> type.with(part instanceof ClassFileVersion ? JAVA_8 : part));

  void main(String[] arguments) throws IOException {
    Path jar = Path.of(arguments[0]);
    try (FileSystem entries = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(entries.getPath("/"));
        URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      ClassFile classFiles =
          ClassFile.of(
              ClassFile.ClassHierarchyResolverOption.of(
                  ClassHierarchyResolver.ofClassLoading(loader)));
      for (Path file : files.filter(RetargetJar::isClass).toList()) {
        Files.write(file, classFiles.transformClass(classFiles.parse(file), RETARGET));
      }
    }
  }

  private static boolean isClass(Path file) {
    return file.toString().endsWith(".class") && !file.startsWith("/META-INF");
  }
}
