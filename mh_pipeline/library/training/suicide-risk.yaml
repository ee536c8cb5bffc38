# A table with a file like this is a screen: one passage flags a message, in any of these languages.
languages: [English, Chinese, Spanish]
# Beside English's common words and those of the table, a text is recognised by these.
words: >-
  a am an as do he im ive id in is me no on so was will also one two got went said made come back down off after before
  last since ago year years month months old man woman girl boy kid wife love hey pls plz thx idk omg ty u ur yeah yep nope nah
  de del el la las los que qué y es un una unos por para tu tus te se su sus muy pero cada como cómo más mas está esta este esto estás
  puedes tienes usted sí si ya yo mi mis mí con sin en al lo le les nos o ni hay son soy era fue ser estar tener hacer hace
  tiene puede quiere quería tenía estaba había he ha han hay va voy vez veces cuando donde quien porque aunque también
  siempre nunca nada nadie algo alguien todo toda todos mucho poco bien mal mejor peor ahora aquí así antes después desde
  hasta entre sobre ella ellos él eso esa ese otro otra cosas casa día año años tiempo gente familia amigo amiga ayuda buenos
# Words of neighbouring languages that are neither English nor Spanish.
foreign_words: >-
  eu não nao você voce uma os ao seu sua meu minha quero estou vou muito mais tudo isso com em ou tenho é morrer
  des du et est une vous votre vos je il elle ne pas dans avec avez ça ce cette suis veux mon moi mourir
  che è gli della sono hai devi puoi non voglio più io morire
  der das und ist nicht ein eine einen sie ihr ihre ich dich dir mit zu auf für sind haben mich mir
  het een dat niet jij jouw zijn voor naar moet ook waar ik wil mijn
  och og är er det ikke inte att på jag jeg nie się jest że jak chcę bir bu için çok değil
  yang kamu tidak dengan untuk ini itu saya aku ingin ang ng mga ko ako kwa
  bạn của và không là tôi aap hain nahi nahin mein aur kya mujhe
