<!-- HBase is talkative, so each JVM's tests log to a file. -->
<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>target/test-${perk.fork:-1}.log</file>
    <append>false</append>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level [%thread] %logger{30} %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.perk" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="file"/>
  </root>
</configuration>
