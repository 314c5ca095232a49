package io.tabledelta.spark;

import static io.tabledelta.spark.Sessions.texts;
import static org.assertj.core.api.Assertions.assertThat;

import io.tabledelta.result.Summary;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LostExecutorTest {
  @TempDir Path scratch;

  @Test
  @Timeout(300)
  void aKilledExecutorChangesNoRowAndNoSurrogateKey() throws Exception {
    SparkSession spark = Sessions.start(Executors.MASTER, scratch);
    List<Process> executors = new ArrayList<>();
    try {
      for (int id = 0; id < 2; id++) {
        executors.add(Executors.start(spark, id, scratch.resolve(id + ".log")));
      }
      // The driver counts as one.
      while (spark.sparkContext().getExecutorMemoryStatus().size() < 3) {
        assertThat(executors).allMatch(Process::isAlive);
        Thread.sleep(100);
      }
      Dataset<Row> dimension =
          spark
              .range(0, 1000, 1, 4)
              .selectExpr("id + 1 as sk", "id", "0L as city", "true as is_current");
      // The same rows at each read, but never in the same order.
      Dataset<Row> source =
          spark
              .range(0, 1500, 1, 4)
              .selectExpr("id", "if(id % 10 = 0, 1L, 0L) as city")
              .sortWithinPartitions(functions.expr("java_method('java.lang.Math', 'random')"));
      MergeResult result =
          SparkDelta.merge(source, dimension, merge -> merge.key("id").type2("city"));
      List<String> undisturbed = texts(result.table());
      assertThat(result.streams().summary().written()).isEqualTo(new Summary.Written(600, 100, 0));
      assertThat(undisturbed.stream().map(row -> row.substring(0, row.indexOf('|'))))
          .hasSize(1600)
          .doesNotHaveDuplicates();

      Killer killer = new Killer(executors);
      spark.sparkContext().addSparkListener(killer);
      assertThat(texts(result.table())).isEqualTo(undisturbed);
      spark.sparkContext().listenerBus().waitUntilEmpty();
      assertThat(killer.failedTasks).hasPositiveValue();
      assertThat(executors).filteredOn(Process::isAlive).hasSize(1);
    } finally {
      spark.stop();
      for (Process executor : executors) {
        executor.destroyForcibly().waitFor();
      }
    }
  }

  /** Kills the first executor to start a task, and with it its share of the shuffled rows. */
  private static final class Killer extends SparkListener {
    private final List<Process> executors;
    private final AtomicBoolean hasKilled = new AtomicBoolean();
    private final AtomicInteger failedTasks = new AtomicInteger();

    Killer(List<Process> executors) {
      this.executors = executors;
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart task) {
      if (!hasKilled.getAndSet(true)) {
        executors.get(Integer.parseInt(task.taskInfo().executorId())).destroyForcibly();
      }
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
      failedTasks.addAndGet(task.taskInfo().successful() ? 0 : 1);
    }
  }
}
