GREETING = "Hello, I'm Juniper from Fernworks."
PORT = 8410
