<!-- Nothing is logged to the terminal. An instance adds a file in its data folder. -->
<configuration>
  <root level="OFF"/>
</configuration>
